//! What an adapter can do to the process that it is in, for testing the runner.
//!
//! Most are in `urPlatformGetApiVersion`, which listing and opening a device never call.

use std::{
    env,
    fs::{self, File},
    io::{self, Write},
    process,
    sync::{
        LazyLock, Mutex,
        atomic::{AtomicBool, AtomicI64, AtomicUsize, Ordering::SeqCst},
    },
    thread,
    time::Duration,
};

use super::prelude::*;
use crate::PRESENCE;

/// What a process writes to the presence file as it starts to hang.
pub const HANGING: &str = "hanging";

/// So that not even a broken runner leaves a process behind for long.
const LONGEST_HANG: Duration = Duration::from_secs(120);

pub fn crash() -> ! {
    // SAFETY: neither call has preconditions. Rust's own handler would ignore a raised signal.
    unsafe {
        libc::signal(libc::SIGSEGV, libc::SIG_DFL);
        libc::raise(libc::SIGSEGV);
    }
    process::abort()
}

extern "C" fn crashing() {
    crash()
}

fn hang() -> ! {
    if let Some(path) = env::var_os(PRESENCE) {
        fs::write(path, HANGING).expect("the presence file is writable");
    }
    thread::sleep(LONGEST_HANG);
    process::abort()
}

/// Writes zeros from the start of the heap until it faults.
fn overrun_the_heap() {
    let maps = fs::read_to_string("/proc/self/maps").expect("Linux lists the mappings");
    let heap = maps.lines().find(|line| line.ends_with("[heap]")).expect("there is a heap");
    let start = usize::from_str_radix(heap.split('-').next().unwrap_or_default(), 16);
    for address in (start.expect("an address")..).step_by(8) {
        // SAFETY: it is not: this is the defect, and the process ends here.
        unsafe { (address as *mut u64).write_volatile(0) };
    }
}

/// Forks a child that keeps every descriptor of the worker open.
fn leave_a_child() {
    // SAFETY: the child calls only functions that are safe after a fork.
    unsafe {
        if libc::fork() == 0 {
            libc::sleep(LONGEST_HANG.as_secs() as u32);
            libc::_exit(0);
        }
    }
}

/// To both streams, unbuffered.
fn print(bytes: &[u8]) {
    let _ = io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
    let _ = io::stderr().write_all(bytes);
}

fn babble() {
    print(&b"flood ".repeat(1 << 19));
    print(b"\n\xff\xfe\0 not UTF-8\n\x1b[2J\x1b]0;title\x07\r\n");
    print(br#"{"Done":{"status":"pass","message":"","call":null,"expected":null,"actual":null}}"#);
    print(b"\n");
}

/// Does `act` and then the sound thing.
fn in_a_call(name: &str, act: fn()) -> Defect {
    let hook = move |call: &Call| {
        act();
        call.forward()
    };
    defect("urPlatformGetApiVersion", name, hook).bare()
}

fn while_loading(name: &str, on_load: fn()) -> Defect {
    Defect { on_load, ..in_a_call(name, || {}) }
}

pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: the handler is a plain function, and the library is never unloaded.
    unsafe { libc::atexit(handler) };
}

/// An unknown back-end option is refused rightly, and after that a native handle gives `symptom`.
fn damage(name: &str, symptom: fn() -> Done) -> Defect {
    worsening(name, Call::forward, symptom)
}

/// As [`damage`], where a native handle gives `before` until then.
fn worsening(name: &str, before: fn(&Call) -> Done, symptom: fn() -> Done) -> Defect {
    static DAMAGED: AtomicBool = AtomicBool::new(false);
    let hook = move |c: &Call| match c.is("urPlatformGetBackendOption") {
        true => c.forward().inspect_err(|_| {
            DAMAGED.fetch_or(c.text("pFrontendOption").starts_with("-urcts"), SeqCst);
        }),
        false if DAMAGED.load(SeqCst) => symptom(),
        false => before(c),
    };
    defect("urPlatformGetBackendOption urPlatformGetNativeHandle", name, hook).bare()
}

/// A native handle is refused once it has been asked for often, or after a slow, unknown back-end option.
fn wears_out() -> Defect {
    const OFTEN: u64 = 1000;
    let hook = |c: &Call| match c.is("urPlatformGetBackendOption") {
        true => c.forward().inspect_err(|_| {
            thread::sleep(Duration::from_secs(3));
            (0..OFTEN).for_each(|_| _ = tick());
        }),
        false if tick() >= OFTEN => Err(Code::ERROR_UNKNOWN),
        false => c.forward(),
    };
    defect("urPlatformGetBackendOption urPlatformGetNativeHandle", "wears-out", hook).bare()
}

/// Adds a line to the presence file.
fn note(line: &str) {
    let Some(path) = env::var_os(PRESENCE) else { return };
    let file = File::options().append(true).open(path);
    let written = file.and_then(|mut file| file.write_all(format!("{line}\n").as_bytes()));
    written.expect("the presence file is writable");
}

/// The version is left unwritten, and after that a native handle crashes.
fn fails_and_damages() -> Defect {
    static DAMAGED: AtomicBool = AtomicBool::new(false);
    let hook = |c: &Call| match c.is("urPlatformGetApiVersion") {
        true => {
            DAMAGED.store(true, SeqCst);
            Ok(())
        }
        false if DAMAGED.load(SeqCst) => crash(),
        false => c.forward(),
    };
    defect("urPlatformGetApiVersion urPlatformGetNativeHandle", "fails-and-damages", hook).bare()
}

/// Reads through a null pointer, as an adapter does that checks no argument.
fn fault() -> Done {
    // SAFETY: it is not. The test is of what a worker does about that.
    unsafe { libc::strlen(std::hint::black_box(std::ptr::null())) };
    Ok(())
}

/// Three functions answer calls that break a rule with `answer`, and each load is noted.
fn unchecked(name: &str, answer: fn() -> Done) -> Defect {
    let functions = "urPlatformGetApiVersion urPlatformGetNativeHandle urPlatformGetBackendOption";
    let defect = defect(functions, name, move |_| answer()).bare().on_broken_rules();
    Defect { on_load: || note("loaded"), ..defect }
}

/// A valid call waits for a lock, under which a bad one faults.
fn faults_under_a_lock() -> Vec<Defect> {
    static LOCK: Mutex<()> = Mutex::new(());
    let locked = |work: fn(&Call) -> Done| {
        let hook = move |call: &Call| LOCK.lock().map(|_held| work(call)).unwrap();
        defect("urPlatformGetApiVersion urPlatformGetNativeHandle", "faults-under-a-lock", hook)
            .bare()
    };
    vec![locked(Call::forward), locked(|_| fault()).on_broken_rules()]
}

/// The process crashes as it exits, once `function` has succeeded.
pub fn crash_at_exit(function: &'static str) -> Defect {
    defect(function, "crash-at-exit", |call| call.forward().map(|()| at_exit(crashing)))
}

/// Notes at exit how many references to contexts, queues, buffers, programs and kernels are left.
fn counts_objects() -> Defect {
    static LEFT: AtomicI64 = AtomicI64::new(0);
    extern "C" fn tell() {
        note(&format!("{} objects are left", LEFT.load(SeqCst)));
    }
    let functions = "urContextCreate urContextRetain urContextRelease urQueueCreate urQueueRetain \
        urQueueRelease urMemBufferCreate urMemRetain urMemRelease urProgramCreateWithIL urProgramRetain \
        urProgramRelease urKernelCreate urKernelRetain urKernelRelease";
    let hook = move |call: &Call| {
        let is_release = functions.split(' ').any(|it| it.ends_with("Release") && call.is(it));
        call.forward().map(|()| _ = LEFT.fetch_add(if is_release { -1 } else { 1 }, SeqCst))
    };
    Defect { on_load: || at_exit(tell), ..defect(functions, "counts-objects", hook).bare() }
}

/// The version makes the process crash as it exits, and the function `spoiler` keeps that from showing.
fn hidden_exit(name: &str, spoiler: &'static str, spoil: fn(&Call) -> Done) -> Defect {
    let hook = move |call: &Call| match call.is(spoiler) {
        true => spoil(call),
        false => call.forward().map(|()| at_exit(crashing)),
    };
    defect("urPlatformGetApiVersion", name, hook).also(spoiler).bare()
}

/// Crashes in the first process to get here.
extern "C" fn crashing_once() {
    let path = env::var_os(PRESENCE).expect("a presence file");
    if fs::read(path).is_ok_and(|notes| notes.is_empty()) {
        note("crashed");
        crash()
    }
}

/// One bad call is accepted. After that, another faults in place of giving a wrong code.
fn stores_a_null() -> Defect {
    static STORED: AtomicBool = AtomicBool::new(false);
    let hook = |call: &Call| match call.is("urPlatformGetApiVersion") {
        true => {
            STORED.store(true, SeqCst);
            Ok(())
        }
        false if STORED.load(SeqCst) => fault(),
        false => Err(Code::ERROR_UNKNOWN),
    };
    let functions = "urPlatformGetApiVersion urPlatformGetNativeHandle";
    defect(functions, "stores-a-null", hook).bare().on_broken_rules()
}

/// A file that every process of a run can lock.
static DEVICE: LazyLock<File> = LazyLock::new(|| {
    let mut path = env::var_os(PRESENCE).expect("a presence file");
    path.push(".device");
    File::create(path).expect("the folder is writable")
});

/// A process that makes a context while another has one aborts.
fn aborts_when_busy() -> Defect {
    let hook =
        |call: &Call| DEVICE.try_lock().map_or_else(|_| process::abort(), |()| call.forward());
    defect("urContextCreate", "aborts-when-busy", hook).bare()
}

/// Once a process has exported memory, no other can make a context.
fn exports_and_keeps_the_device() -> Defect {
    let hook = |call: &Call| {
        let locked = match call.is("urContextCreate") {
            true => DEVICE.try_lock().map(|()| _ = DEVICE.unlock()),
            false => DEVICE.try_lock(),
        };
        locked.map_err(|_| Code::ERROR_DEVICE_NOT_AVAILABLE).and_then(|()| call.forward())
    };
    defect("urContextCreate urIPCGetMemHandleExp", "exports-and-keeps-the-device", hook).bare()
}

/// Says that it hangs, and goes on once that is taken back.
fn wait_for_leave() {
    let path = env::var_os(PRESENCE).expect("a presence file");
    fs::write(&path, HANGING).expect("the presence file is writable");
    while fs::read(&path).is_ok_and(|notes| !notes.is_empty()) {
        thread::sleep(Duration::from_millis(10));
    }
}

/// Callbacks for `RUNNING` are lost: `always`, or else once two others have been registered.
/// Until one is lost the version is not given, which keeps a second job from taking those cases.
fn loses_callbacks(name: &str, always: bool) -> Defect {
    static REGISTERED: AtomicUsize = AtomicUsize::new(0);
    let hook = move |c: &Call| {
        if c.is("urPlatformGetApiVersion") {
            let path = env::var_os(PRESENCE).expect("a presence file");
            while fs::read(&path).is_ok_and(|notes| notes.is_empty()) {
                thread::sleep(Duration::from_millis(10));
            }
        } else if (always || REGISTERED.fetch_add(1, SeqCst) > 1)
            && c.arg("execStatus") == word(ur_execution_info_t::RUNNING)
        {
            note("lost");
            return Ok(());
        }
        c.forward()
    };
    defect("urEventSetCallback urPlatformGetApiVersion", name, hook).bare()
}

pub fn all() -> Vec<Defect> {
    extern "C" fn hanging() {
        hang()
    }
    let single = [
        in_a_call("crash", || crash()),
        in_a_call("hang", || hang()),
        in_a_call("exit", || process::exit(0)),
        in_a_call("crash-on-a-rule", || crash()).on_broken_rules(),
        in_a_call("hang-on-a-rule", || hang()).on_broken_rules(),
        in_a_call("babble", babble),
        in_a_call("babble-and-crash", || {
            babble();
            crash()
        }),
        in_a_call("babble-forever", || (0..1 << 16).for_each(|_| babble())),
        in_a_call("child", leave_a_child),
        in_a_call("child-and-crash", || {
            leave_a_child();
            crash()
        }),
        in_a_call("child-and-hang", || {
            leave_a_child();
            hang()
        }),
        while_loading("crash-at-exit", || at_exit(crashing)),
        while_loading("hang-at-exit", || at_exit(hanging)),
        while_loading("crash-on-load", || {
            print(b"no \x1b[31mdriver\n");
            crash()
        }),
        while_loading("hang-on-load", || hang()),
        while_loading("exit-on-load", || process::exit(0)),
        damage("damage-crashes", || crash()),
        worsening("damage-worsens", |_| Err(Code::ERROR_UNKNOWN), || crash()),
        damage("damage-misleads", || Ok(())),
        fails_and_damages(),
        unchecked("faults-on-rules", fault),
        unchecked("accepts-rules", || Ok(())),
        counts_objects(),
        hidden_exit("crash-before-a-bad-exit", "urPlatformGetNativeHandle", |_| crash()),
        in_a_call("crash-at-one-exit", || at_exit(crashing_once)),
        defect("urPlatformGetApiVersion", "fails-and-spoils-the-exit", |_| {
            at_exit(crashing);
            Err(Code::ERROR_UNKNOWN)
        })
        .bare(),
        defect(
            "urPlatformGetApiVersion urPlatformGetNativeHandle",
            "fails-before-a-hang",
            |call| {
                if call.is("urPlatformGetApiVersion") { Ok(()) } else { hang() }
            },
        )
        .bare(),
        stores_a_null(),
        aborts_when_busy(),
        exports_and_keeps_the_device(),
        in_a_call("overruns-the-heap", overrun_the_heap),
        in_a_call("waits-for-leave", wait_for_leave),
        defect("urQueueFinish", "finish-hangs", |_| hang()).bare(),
        loses_callbacks("loses-callbacks", true),
        loses_callbacks("damage-loses-callbacks", false),
        wears_out(),
        damage("damage-fails", || Err(Code::ERROR_UNKNOWN)),
        Defect {
            name: "escapes-in-names".to_owned(),
            ..query(Info::NAME, "", |c| c.reply(b"a\x1b[2J\xff\nb\0"))
        },
    ];
    single.into_iter().chain(faults_under_a_lock()).collect()
}
