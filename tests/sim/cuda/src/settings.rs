//! What the environment asks for. A malformed setting ends the process.

use std::{
    collections::BTreeMap,
    env,
    fs::File,
    path::Path,
    sync::{LazyLock, Mutex},
};

/// The `KEY=VALUE` items of a variable.
pub fn pairs(variable: &str) -> Vec<(String, String)> {
    let pair = |item: &str| item.split_once('=').map(|(key, value)| (key.into(), value.into()));
    let list = env::var(variable).unwrap_or_default();
    list.split_terminator(',').map(|item| pair(item).expect(variable)).collect()
}

pub fn device_count() -> Option<usize> {
    Some(env::var("URCTS_SIM_CUDA_DEVICES").ok()?.parse().expect("a number of devices"))
}

/// The error to inject into this call of `function`.
pub fn fault(function: &'static str) -> Option<u32> {
    static FAULTS: LazyLock<Vec<(String, String)>> = LazyLock::new(|| pairs("URCTS_SIM_CUDA_FAIL"));
    static CALLS: Mutex<BTreeMap<&str, u32>> = Mutex::new(BTreeMap::new());
    let (_, fault) = FAULTS.iter().find(|(name, _)| name == function)?;
    let number = |text: &str| text.parse::<u32>().expect("CODE or CODE@N");
    let Some((code, only)) = fault.split_once('@') else { return Some(number(fault)) };
    let call = *CALLS.lock().unwrap().entry(function).and_modify(|calls| *calls += 1).or_insert(1);
    (call == number(only)).then(|| number(code))
}

/// Whether this process may use `device`. In exclusive mode it then has it until it ends.
pub fn gets_device(device: i32) -> bool {
    static LOCKS: Mutex<BTreeMap<i32, File>> = Mutex::new(BTreeMap::new());
    let Some(folder) = env::var_os("URCTS_SIM_CUDA_EXCLUSIVE") else { return true };
    let open = || File::create(Path::new(&folder).join(device.to_string())).expect("a folder");
    LOCKS.lock().unwrap().entry(device).or_insert_with(open).try_lock().is_ok()
}
