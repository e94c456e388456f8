// Halves, with the machine's own instructions and no header. NVRTC may be given HIP code too.
struct half_bits { unsigned short bits; };
#define HALF static __device__ inline
#ifdef __CUDACC_RTC__
#define HALF_ASM(text, ...) half_bits r; asm(text : "=h"(r.bits) : __VA_ARGS__); return r;
#define HALF_OPERATOR(op, name) HALF half_bits operator op(half_bits a, half_bits b) { HALF_ASM(#name ".rn.f16 %0, %1, %2;", "h"(a.bits), "h"(b.bits)) }
#define HALF_FROM(mode, ptx, ocml) \
  HALF half_bits to_half_##mode(float x) { HALF_ASM("cvt." #ptx ".f16.f32 %0, %1;", "f"(x)) } \
  HALF half_bits to_half_##mode(double x) { HALF_ASM("cvt." #ptx ".f16.f64 %0, %1;", "d"(x)) }
HALF_FROM(rn, rn, rte)
HALF float from_half(half_bits x) { float r; asm("cvt.f32.f16 %0, %1;" : "=f"(r) : "h"(x.bits)); return r; }
HALF half_bits half_fma(half_bits a, half_bits b, half_bits c) { HALF_ASM("fma.rn.f16 %0, %1, %2, %3;", "h"(a.bits), "h"(b.bits), "h"(c.bits)) }
#else
#define HALF_NATIVE bit_cast<_Float16, half_bits>
#define HALF_BITS bit_cast<half_bits, _Float16>
#define HALF_OPERATOR(op, name) HALF half_bits operator op(half_bits a, half_bits b) { return HALF_BITS(HALF_NATIVE(a) op HALF_NATIVE(b)); }
#define HALF_FROM(mode, ptx, ocml) \
  extern "C" __device__ _Float16 __ocml_cvt##ocml##_f16_f32(float); \
  extern "C" __device__ _Float16 __ocml_cvt##ocml##_f16_f64(double); \
  HALF half_bits to_half_##mode(float x) { return HALF_BITS(__ocml_cvt##ocml##_f16_f32(x)); } \
  HALF half_bits to_half_##mode(double x) { return HALF_BITS(__ocml_cvt##ocml##_f16_f64(x)); }
template <class T> HALF half_bits to_half_rn(T x) { return HALF_BITS((_Float16)x); }
HALF float from_half(half_bits x) { return HALF_NATIVE(x); }
HALF half_bits half_fma(half_bits a, half_bits b, half_bits c) { return HALF_BITS(__builtin_fmaf16(HALF_NATIVE(a), HALF_NATIVE(b), HALF_NATIVE(c))); }
#endif
HALF_OPERATOR(+, add) HALF_OPERATOR(-, sub) HALF_OPERATOR(*, mul)
HALF_FROM(rz, rz, rtz) HALF_FROM(ru, rp, rtp) HALF_FROM(rd, rm, rtn)
HALF half_bits operator-(half_bits x) { x.bits ^= 0x8000; return x; }
#define HALF_COMPARISON(op) HALF bool operator op(half_bits a, half_bits b) { return from_half(a) op from_half(b); }
HALF_COMPARISON(==) HALF_COMPARISON(!=) HALF_COMPARISON(<) HALF_COMPARISON(<=) HALF_COMPARISON(>) HALF_COMPARISON(>=)
