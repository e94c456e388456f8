//! The colours of what is printed for a person. They are taken out again where there is no terminal.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const COMMAND: Style = AnsiColor::Cyan.on_default();

/// `text` has been made safe to print.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn plain(painted: &str) -> String {
    anstream::adapter::strip_str(painted).to_string()
}

/// `painted` as standard output should get it, by its kind and by `NO_COLOR` and `CLICOLOR_FORCE`.
pub fn for_stdout(painted: &str) -> String {
    match anstream::AutoStream::choice(&std::io::stdout()) {
        anstream::ColorChoice::Never => plain(painted),
        _ => painted.to_owned(),
    }
}
