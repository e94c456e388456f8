//! Decides a library's revision from the evidence, or refuses.
//!
//! Every release calls itself 0.12, and a wrong guess would call the wrong functions.

use urcts_spec::compare::{Topic, differences};

use crate::{
    Error, Revision, Selection,
    evidence::{Fit, fit, packaged_release},
    library::Opened,
    revision::RELEASES,
};

pub(super) fn revision(library: &Opened, selection: &Selection) -> Result<Revision, Error> {
    let Some(name) = selection.abi.as_deref() else { return recognise(library) };
    let named = selection.revision(name)?;
    let own_fit = fit(library, named.api)?;
    // No other revision can fit better, so reading them all would only take time.
    if own_fit == (Fit::Lacks { core: 0, experimental: 0 }) && release(library).is_none() {
        return Ok(named);
    }
    let found = recognise(library).ok();
    let why = match (own_fit, &found) {
        (Fit::Contradicts(why), _) => why,
        _ if let Some(release) = release(library)
            && Revision::names().any(|bundled| bundled == name)
            && RELEASES.iter().all(|(bundled, _)| release.as_str() < *bundled) =>
        {
            format!("it is from the earlier release {release}; give that release's spec folder")
        }
        // A changed spec may add rules and functions. It may move things too, unless the library
        // is known to be a release or has the tables of another revision.
        (own_fit, Some(found))
            if (release(library).is_some() || fit(library, found.api)? < own_fit)
                && let Some(moved) = first_moved(found, &named) =>
        {
            format!("{moved} differs")
        }
        _ => return Ok(named),
    };
    let found =
        found.map(|found| format!("; the evidence says {}", found.name)).unwrap_or_default();
    Err(Error::Abi(format!("the library contradicts --abi {name}: {why}{found}")))
}

fn release(library: &Opened) -> Option<String> {
    let Opened::File { path, .. } = library else { return None };
    packaged_release(path)
}

fn recognise(library: &Opened) -> Result<Revision, Error> {
    let advice = "name its revision with --abi NAME, or give its spec folder or profile";
    let release = release(library);
    let names: Vec<_> = match (library, &release) {
        (Opened::BuiltIn(_), _) => Revision::names().take(1).collect(),
        (_, Some(release)) => Revision::names().filter(|name| name == release).collect(),
        (_, None) => Revision::names().collect(),
    };
    let mut fits = Vec::new();
    for name in names {
        let revision = Revision::find(name)?;
        fits.push((fit(library, revision.api)?, revision));
    }
    // The sort is stable, so the newest of equals stays first.
    fits.sort_by(|a, b| a.0.cmp(&b.0));
    let evidence: String = fits.iter().map(|(fit, r)| format!("\n  {}: {fit}", r.name)).collect();
    let mut fits = fits.into_iter();
    match fits.next() {
        None => Err(Error::Abi(format!(
            "unknown ABI: the library is from release {}, for which there is no profile; \
             give its spec folder or profile with --abi",
            release.unwrap_or_default()
        ))),
        // Adapters leave out experimental functions freely, and core ones hardly ever.
        // So short of an exact fit, having fewer such gaps than a rival proves nothing.
        // A loader leaves out nothing: one with gaps is an earlier revision's.
        Some((best @ Fit::Lacks { core: 0, experimental }, first))
            if experimental == 0 || !matches!(library, Opened::File { is_loader: true, .. }) =>
        {
            let rivals = |fit: &Fit| match experimental {
                0 => *fit == best,
                _ => matches!(fit, Fit::Lacks { core: 0, .. }),
            };
            if fits.any(|(fit, other)| rivals(&fit) && !interchangeable(&first, &other)) {
                return Err(Error::Abi(format!("the ABI is ambiguous; {advice}{evidence}")));
            }
            Ok(first)
        }
        Some(_) => Err(Error::Abi(format!(
            "unknown ABI: no revision fits the library whole, as none would an unfinished adapter; \
             {advice}{evidence}"
        ))),
    }
}

/// The first thing that both revisions have, and have differently.
fn first_moved(a: &Revision, b: &Revision) -> Option<String> {
    let binary = [Topic::Type, Topic::Value, Topic::Signature, Topic::Slot];
    let mut all = differences(a.api, b.api).into_iter();
    all.find(|d| binary.contains(&d.topic) && d.old.is_some() && d.new.is_some()).map(|d| d.subject)
}

/// Whether a library of one can be called as the other, and is asked the same queries.
fn interchangeable(a: &Revision, b: &Revision) -> bool {
    let matters = [Topic::Signature, Topic::Slot, Topic::Query];
    first_moved(a, b).is_none()
        && differences(a.api, b.api).iter().all(|d| !matters.contains(&d.topic))
}
