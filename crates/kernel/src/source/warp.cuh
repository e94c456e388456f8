// A sub-group is a warp, and the last of a block may be partial.
static __device__ inline unsigned int warp_item() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
static __device__ inline unsigned int warp_items() { return blockDim.x * blockDim.y * blockDim.z; }
static __device__ inline unsigned int warp_width() { return min(32u, warp_items() - warp_item() / 32 * 32); }
static __device__ inline unsigned int warp_mask() { return 0xffffffffu >> (32 - warp_width()); }
template <class T, class F> static __device__ inline T warp_fold(T own, unsigned int lanes, T result, F combine) {
  for (unsigned int lane = 0; lane < warp_width(); lane++) {
    T other = __shfl_sync(warp_mask(), own, lane);
    if (lane < lanes) result = combine(result, other);
  }
  return result;
}
