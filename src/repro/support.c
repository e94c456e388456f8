//: fenced
// Memory filled with one byte, between two guards of the same.
static void *fenced(size_t size, int fill) {
  char *block = malloc(size + 2 * GUARD);
  if (!block) finish(2, "out of memory");
  return (char *)memset(block, fill, size + 2 * GUARD) + GUARD;
}
//: fenced_at
// The same, so many bytes into a page: drivers treat host memory by its alignment.
static void *fenced_at(size_t size, int fill, size_t past) {
  char *block = fenced(size + 4096, fill);
  return block + (past - (uintptr_t)block) % 4096;
}
//: GUARD
enum { GUARD = 512 };
//: at
static void *at(const void *start, size_t offset) { return (char *)start + offset; }
//: repeated
static void *repeated(int byte, size_t size) { return fenced(size, byte); }
//: pattern
// Bytes in which a shift, a swap or another seed's bytes show.
static void *pattern(uint64_t seed, size_t size) {
  unsigned char *bytes = fenced(size, 0);
  for (uint64_t i = 0; i < size; i++) bytes[i] = ((i ^ seed << 32) + 1) * 0x9e3779b97f4a7c15 >> 56;
  return bytes;
}
//: pause_ms
static void pause_ms(long milliseconds) {
  nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}
//: waiting
// For a loop that polls. It gives up after a minute in all.
static bool waiting(void) {
  static int polls;
  pause_ms(1);
  return ++polls < 60000;
}
//: TRY
// Makes a call, prints it with its arguments and its result, and gives that.
#define TRY(call) (fputs(#call, stdout), returned(api.call))
//: returned
static ur_result_t returned(ur_result_t result) {
  if (result_name(result)) printf(" = %s\n", result_name(result));
  else printf(" = %u\n", (unsigned)result);
  return result;
}
//: CALL
// Makes a call, prints it with its arguments, and sees that it returns what it did under urcts.
#define CALL(call, recorded) \
  as_recorded((fputs(#call, stdout), returned(api.call)), recorded, __LINE__)

static void as_recorded(ur_result_t result, ur_result_t recorded, int line) {
  if (result == recorded) return;
  printf("  line %d: under urcts, that call had another result\n", line);
  if (recorded == UR_RESULT_SUCCESS) finish(2, "cannot tell: a call fails that the rest relies on");
  differences++;
}
//: differences
static int differences;
//: is_false
static bool is_false(bool fact, const char *text, int line) {
  if (!fact) printf("  line %d: under urcts %s, but not now\n", line, text);
  return !fact;
}
//: SAME
// Sees that an answer is the one that urcts got.
#define SAME(fact) (differences += is_false(fact, #fact, __LINE__))
//: LIKELY
// As SAME, for an answer that may change from run to run.
#define LIKELY(fact) (drifts += is_false(fact, #fact, __LINE__))

static int drifts;
//: holds
static bool holds(const void *memory, const void *bytes, size_t size) {
  return memcmp(memory, bytes, size) == 0;
}
//: untouched
static bool untouched(const void *memory, size_t size, int fill) {
  for (size_t i = 0; i < size; i++)
    if (((const unsigned char *)memory)[i] != fill) return false;
  return true;
}
//: given
// Whether a call has stored a handle or a pointer here.
static bool given(const void *place, int fill) {
  return !untouched(place, 8, 0) && !untouched((const char *)place + 4, 4, fill);
}
//: dump
static void dump(const char *name, const void *memory, size_t size) {
  printf("  %s holds", name);
  for (size_t i = 0; i < size && i < 64; i++) printf(" %02x", ((const unsigned char *)memory)[i]);
  puts(size > 64 ? " ..." : "");
}
//: written_outside
// Whether a guard of this fenced memory has changed.
static bool written_outside(const void *memory, long size, int fill) {
  long first = 0, last = 0, count = 0;
  for (long i = -GUARD; i < size + GUARD; i++) {
    if ((i >= 0 && i < size) || ((const unsigned char *)memory)[i] == fill) continue;
    if (!count++) first = i;
    last = i;
  }
  if (count) printf("  a buffer of %ld bytes has writes at offsets %ld to %ld\n", size, first, last);
  return count;
}
//: wrong_data
static bool wrong_data(const void *memory, const void *right, size_t size) {
  const unsigned char *actual = memory, *expected = right;
  size_t count = 0;
  for (size_t i = 0; i < size; i++)
    if (actual[i] != expected[i] && !count++)
      printf("  offset %zu holds 0x%02x, and should hold 0x%02x\n", i, actual[i], expected[i]);
  if (count) printf("  %zu of %zu bytes differ\n", count, size);
  return count;
}
//: hear
// The arguments of each call of a callback.
static struct { uintptr_t arguments[3]; } heard[1 << 16];
static _Atomic int reserved, callbacks;

static void hear(uintptr_t first, uintptr_t second, uintptr_t third) {
  int slot = reserved++;
  if (slot < 1 << 16) memcpy(&heard[slot], (uintptr_t[]){first, second, third}, sizeof *heard);
  callbacks++;
}
//: times_heard
static int times_heard(uintptr_t first, uintptr_t second, uintptr_t third) {
  int count = 0;
  for (int slot = 0; slot < callbacks && slot < 1 << 16; slot++)
    count += holds(&heard[slot], (uintptr_t[]){first, second, third}, sizeof *heard);
  return count;
}
//: exited
static void exited(void) { finish(1, "\nreproduced: the library has ended the process"); }
//: symbol
static void *symbol(void *library, const char *name) {
  void *address = library ? dlsym(library, name) : NULL;
  if (!address) finish(2, dlerror());
  return address;
}
//: OPENCL
// A function of OpenCL itself, by its result and its parameters.
#define OPENCL(name, result, ...) \
  ((result(*)(__VA_ARGS__))symbol(dlopen("libOpenCL.so.1", RTLD_LAZY), #name))
//: EXPORTED
#define EXPORTED(name) api.name = (__typeof__(name) *)symbol(library, #name)
//: TABLE
// Has the adapter fill a dispatch table. One of a later revision may be longer.
#define TABLE(name, type)                                                    \
  static union { type table; void *room[512]; } name;                        \
  ((__typeof__(urGet##name##ProcAddrTable) *)symbol(                         \
      library, "urGet" #name "ProcAddrTable"))(UR_API_VERSION_CURRENT, &name.table)
//: SLOT
#define SLOT(name, owner, member, slot)                                              \
  _Static_assert(offsetof(__typeof__(owner.table), member) == slot * sizeof(void *), \
                 "these headers are of another revision");                           \
  if (!(api.name = owner.table.member)) finish(2, "the adapter has no entry for " #name)
