// Images in the conventions of SYCL compilers: a surface that is read and written raw, and a word of sampler
// settings that the kernel applies. Outside a surface a read gives zeros, which is the border colour of RGBA.
enum { LINE, PLANE, VOLUME, LINES, PLANES };
#define SURFACE static __device__ inline
#define SURFACE_BY_SHAPE(ACCESS, ...) \
  if (S == LINE) ACCESS("1d", "{%5}", __VA_ARGS__); \
  if (S == PLANE) ACCESS("2d", "{%5, %6}", __VA_ARGS__); \
  if (S == VOLUME) ACCESS("3d", "{%5, %6, %7, %7}", __VA_ARGS__); \
  if (S == LINES) ACCESS("a1d", "{%6, %5}", __VA_ARGS__); \
  if (S == PLANES) ACCESS("a2d", "{%7, %5, %6, %6}", __VA_ARGS__);
#define SURFACE_PLACE "l"(image), "r"(x * (int)sizeof(t)), "r"(y), "r"(z)
#define SURFACE_LOAD(geometry, at, bits, c) asm volatile( \
  "suld.b." geometry ".v4." bits ".zero {%0, %1, %2, %3}, [%4, " at "];" \
  : "=" c(t.s[0]), "=" c(t.s[1]), "=" c(t.s[2]), "=" c(t.s[3]) : SURFACE_PLACE : "memory")
#define SURFACE_STORE(geometry, at, bits, c) asm volatile( \
  "sust.b." geometry ".v4." bits ".zero [%4, " at "], {%0, %1, %2, %3};" \
  : : c(t.s[0]), c(t.s[1]), c(t.s[2]), c(t.s[3]), SURFACE_PLACE : "memory")
#define SURFACE_RAW(size, T, bits, c) \
  template <> struct surface_raw<size> { \
    typedef vector_of<T, 4> texel; \
    template <int S> SURFACE texel load(unsigned long image, int x, int y, int z) { texel t; SURFACE_BY_SHAPE(SURFACE_LOAD, bits, c) return t; } \
    template <int S> SURFACE void store(unsigned long image, int x, int y, int z, texel t) { SURFACE_BY_SHAPE(SURFACE_STORE, bits, c) } \
  };
template <int N> struct surface_raw;
SURFACE_RAW(2, unsigned short, "b16", "h")
SURFACE_RAW(4, unsigned int, "b32", "r")

template <int S, class T> SURFACE vector_of<T, 4> surface_read(unsigned long image, int x, int y, int z) {
  typedef surface_raw<sizeof(T)> raw;
  return bit_cast<vector_of<T, 4>, typename raw::texel>(raw::template load<S>(image, x, y, z));
}
template <int S, class T> SURFACE void surface_write(unsigned long image, int x, int y, int z, vector_of<T, 4> texel) {
  typedef surface_raw<sizeof(T)> raw;
  raw::template store<S>(image, x, y, z, bit_cast<typename raw::texel, vector_of<T, 4> >(texel));
}

// The axes that a sampler applies to. In an array, the next one counts layers.
template <int S> SURFACE int surface_axes() { return S == VOLUME ? 3 : S == PLANE || S == PLANES ? 2 : 1; }
template <int S> SURFACE int surface_size(unsigned long image, int axis) {
  int size = 1;
  if (axis == 0) asm("suq.width.b32 %0, [%1];" : "=r"(size) : "l"(image));
  // Layers count as the next dimension. The driver does not load a module that has `suq.array_size`.
  else if (axis == 1 && S != LINE) asm("suq.height.b32 %0, [%1];" : "=r"(size) : "l"(image));
  else if (S == VOLUME || S == PLANES) asm("suq.depth.b32 %0, [%1];" : "=r"(size) : "l"(image));
  return size;
}

// Along one axis, the pixel that holds a coordinate, or the two around it and the weight of the second.
struct surface_taps { int at[2]; float weight; };
template <int S> SURFACE surface_taps surface_along(unsigned long image, unsigned int sampler, int axis, float u) {
  int size = surface_size<S>(image, axis), mode = sampler >> 2;
  if (axis >= surface_axes<S>()) {
    int layer = min(max(__float2int_rn(u), 0), size - 1);
    return {{layer, layer}, 0.0f};
  }
  if (mode == 3) u -= floorf(u);
  if (mode == 4) u = fabsf(u - 2.0f * rintf(0.5f * u));
  if (sampler & 1) u *= size;
  if (sampler & 2) u -= 0.5f;
  surface_taps taps = {{}, u - floorf(u)};
  for (int i = 0; i < 2; i++) {
    int at = min(max(__float2int_rd(u), -2), size) + i;
    taps.at[i] = mode == 3 ? (at + size) % size : mode == 1 || mode == 4 ? min(max(at, 0), size - 1) : at;
  }
  return taps;
}
template <int S, class T> SURFACE vector_of<T, 4> surface_nearest(unsigned long image, unsigned int sampler, float x, float y, float z) {
  return surface_read<S, T>(image, surface_along<S>(image, sampler, 0, x).at[0], surface_along<S>(image, sampler, 1, y).at[0],
                            surface_along<S>(image, sampler, 2, z).at[0]);
}
template <int S> SURFACE vector_of<float, 4> surface_sample(unsigned long image, unsigned int sampler, float x, float y, float z) {
  if (!(sampler & 2)) return surface_nearest<S, float>(image, sampler, x, y, z);
  surface_taps taps[3] = {surface_along<S>(image, sampler, 0, x), surface_along<S>(image, sampler, 1, y), surface_along<S>(image, sampler, 2, z)};
  vector_of<float, 4> sum = {};
  for (int corner = 0; corner < 1 << surface_axes<S>(); corner++) {
    float weight = 1.0f;
    for (int axis = 0; axis < 3; axis++) weight *= corner >> axis & 1 ? taps[axis].weight : 1.0f - taps[axis].weight;
    vector_of<float, 4> texel = surface_read<S, float>(image, taps[0].at[corner & 1], taps[1].at[corner >> 1 & 1], taps[2].at[corner >> 2]);
    for (int i = 0; i < 4; i++) sum.s[i] += weight * texel.s[i];
  }
  return sum;
}
