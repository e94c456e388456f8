//! The `urcts` program.

fn main() -> std::process::ExitCode {
    urcts::cli::main()
}
