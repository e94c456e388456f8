// The instruction behind tex1DLod, tex2DLod and tex3DLod. The last argument gives the type of the lanes.
#define TEXTURE_LOAD(geometry, at, lanes, c) asm volatile( \
  "tex.level." geometry ".v4." lanes ".f32 {%0, %1, %2, %3}, [%4, " at "], %8;" \
  : "=" c(t.s[0]), "=" c(t.s[1]), "=" c(t.s[2]), "=" c(t.s[3]) : "l"(image), "f"(x), "f"(y), "f"(z), "f"(level))
#define TEXTURE_SAMPLE(T, lanes, c) \
  template <int N> static __device__ inline vector_of<T, 4> texture_sample(unsigned long image, float x, float y, float z, float level, T) { \
    vector_of<T, 4> t; \
    if (N == 1) TEXTURE_LOAD("1d", "{%5}", lanes, c); \
    if (N == 2) TEXTURE_LOAD("2d", "{%5, %6}", lanes, c); \
    if (N == 3) TEXTURE_LOAD("3d", "{%5, %6, %7, %7}", lanes, c); \
    return t; \
  }
TEXTURE_SAMPLE(float, "f32", "f")
TEXTURE_SAMPLE(int, "s32", "r")
TEXTURE_SAMPLE(unsigned int, "u32", "r")
