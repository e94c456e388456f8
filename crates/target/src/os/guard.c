// What Rust cannot say: a frame that a signal handler can jump back to, and that sees exceptions arrive.

#include <setjmp.h>
#include <stdint.h>
#include <unwind.h>

// In guard.rs. It says whether the exception is to be caught here.
int urcts_on_exception(int is_unwound);

// The unwinder calls this first while it looks for a handler, with the thrower's stack still whole. Refusing
// then makes the C++ runtime print the exception and abort, as it does under an application in C.
__attribute__((used)) static _Unwind_Reason_Code personality(int version, _Unwind_Action actions,
    uint64_t class, struct _Unwind_Exception *exception, struct _Unwind_Context *context) {
  (void)version, (void)class, (void)exception, (void)context;
  if (actions & _UA_FORCE_UNWIND) return _URC_CONTINUE_UNWIND;
  return urcts_on_exception(actions & _UA_CLEANUP_PHASE) ? _URC_HANDLER_FOUND : _URC_FATAL_PHASE1_ERROR;
}

// Gives 0 if `body` returns, and 1 if `urcts_jump` is called with its second argument.
int urcts_guard(void (*body)(void *, sigjmp_buf *), void *data, int saves_signal_mask) {
  // 0x1b: a signed offset of four bytes from this place.
  __asm__(".cfi_personality 0x1b, personality");
  sigjmp_buf back;
  if (sigsetjmp(back, saves_signal_mask)) return 1;
  body(data, &back);
  return 0;
}

_Noreturn void urcts_jump(sigjmp_buf *back) { siglongjmp(*back, 1); }
