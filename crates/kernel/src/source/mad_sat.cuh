// a * b + c in two words, saturated to one.
static __device__ inline unsigned long mad_sat64(unsigned long a, unsigned long b, unsigned long c) {
  unsigned long low = a * b + c;
  return __umul64hi(a, b) || low < c ? ~0UL : low;
}
static __device__ inline long mad_sat64(long a, long b, long c) {
  unsigned long low = (unsigned long)a * b + c;
  long high = __mul64hi(a, b) + (c >> 63) + (low < (unsigned long)c);
  return high == (long)low >> 63 ? low : high < 0 ? 1UL << 63 : ~0UL >> 1;
}
