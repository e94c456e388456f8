//! One function on one type: how a kernel computes it, what it is given, and what must come out.

use urcts_kernel::{Builtin, Scalar, Space};

use crate::{claim::Claim, format::Format, inputs::Domain, kernel::Site, screen::Screen};

/// The arguments of one lane, as bits. Those that a function lacks are zero.
pub type Tuple = [u64; 3];

pub const WIDTHS: &[u8] = &[1, 2, 3, 4, 8, 16];
pub const VECTORS: &[u8] = &[2, 3, 4, 8, 16];

/// The lanes of a full run, as a rule. So many are drawn with care, and any more as plain bits.
pub const USUAL_SAMPLE: u64 = 1 << 26;
/// As many as the Khronos CTS gives a maths function.
pub const MATHS_SAMPLE: u64 = 1 << 32;

/// The operations of one case, such as a conversion in each rounding mode. One kernel holds them all.
pub struct Battery {
    pub(crate) arguments: Vec<Format>,
    pub(crate) results: Vec<Format>,
    pub(crate) operations: Vec<Operation>,
    /// Whether halves are only stored, which every device can do.
    pub(crate) stores_halves: bool,
    /// Whether each work-item has a tile of local memory, of the first argument's type.
    pub(crate) uses_local_memory: bool,
    /// Whether each work-item has room in local memory for one vector of any type.
    pub(crate) uses_local_scratch: bool,
    /// Where the arguments' arrays are: in global or in constant memory.
    pub(crate) argument_space: Space,
    /// Adds what would cost a quick run too much.
    pub(crate) deepen: Option<Deepen>,
    /// What the results are held to.
    pub(crate) promise: String,
    /// Whether the specification leaves the accuracy to the implementation, so that the bound is ours.
    pub infers_its_bound: bool,
    /// Whether its bounds hold only in OpenCL's full profile.
    pub needs_full_profile: bool,
    /// Whether the function came with OpenCL C 2.0.
    pub needs_opencl_c_2: bool,
    /// What else a device may lack.
    pub feature: Option<Feature>,
    /// Whether it is about OpenCL C itself, so that no other form of its kernel will do.
    pub is_opencl_c: bool,
    /// The option of OpenCL with which its kernel is built.
    pub build_option: Option<&'static str>,
    /// Whether a full run, too, takes only the quick sample of each operation.
    pub is_small: bool,
}

/// An optional part of a device.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    /// Correctly rounded division and square root of floats.
    CorrectRounding,
    /// The generic address space.
    GenericSpace,
    /// An extension of OpenCL, and the macro of the part of it that is needed, if that is optional.
    Extension(&'static str, Option<&'static str>),
}

pub type Emit = Box<dyn Fn(&Site<'_>) + Send + Sync>;
pub type ByLane = Box<dyn Fn(Tuple) -> [Claim; 2] + Send + Sync>;
pub type ByItem = Box<dyn Fn(usize, &[Vec<u64>], &mut [Claim]) + Send + Sync>;
/// Takes the arguments, which result it is, and its rounded reference.
pub type Excess = Box<dyn Fn(&[u64], usize, f64) -> f64 + Send + Sync>;
type Deepen = Box<dyn Fn(&mut Battery) + Send + Sync>;
type Tidy = Box<dyn Fn(&mut Tuple) + Send + Sync>;

pub enum Oracle {
    /// Each lane stands alone.
    Lane(ByLane),
    /// Takes the width and a work-item's tile of each argument, and fills in its tile of the result.
    Item(ByItem),
}

/// A work-item owns a tile of every argument and result: `span` elements, as a rule its vector.
pub struct Operation {
    pub name: String,
    pub emit: Emit,
    pub oracle: Oracle,
    pub widths: &'static [u8],
    pub span: fn(u8) -> usize,
    pub domains: [Domain; 3],
    /// The arguments that are one scalar for all lanes: the first of their tile.
    pub shared: [bool; 3],
    /// Makes drawn arguments suit each other.
    pub tidy: Option<Tidy>,
    /// Arguments to try besides the special values.
    pub examples: Vec<Tuple>,
    /// Whether it reads its arguments from memory in a way of its own.
    pub loads: bool,
    /// Whether a full run samples it even if it could try every input.
    pub is_always_sampled: bool,
    /// The least number of lanes, and of work-items, in a quick run at any width.
    pub sample: (usize, usize),
    /// The lanes of a full run, if it cannot try every input.
    pub full_sample: u64,
    /// Its first pass. A function of one float that names none gets [`Screen::of_one_float`].
    pub screen: Option<Screen>,
    /// Slowly finds what the oracle's reference has rounded away, as [`Claim::sharpened`] needs it.
    pub excess: Option<Excess>,
}

impl Operation {
    fn new(name: &str, emit: Emit, oracle: Oracle) -> Self {
        Self {
            name: name.to_owned(),
            emit,
            oracle,
            widths: WIDTHS,
            span: usize::from,
            domains: [Domain::All; 3],
            shared: [false; 3],
            tidy: None,
            examples: Vec::new(),
            loads: false,
            is_always_sampled: false,
            sample: (9216, 0),
            full_sample: USUAL_SAMPLE,
            screen: None,
            excess: None,
        }
    }

    pub fn lanewise(
        name: &str,
        emit: impl Fn(&Site<'_>) + Send + Sync + 'static,
        oracle: impl Fn(Tuple) -> Claim + Send + Sync + 'static,
    ) -> Self {
        Self::paired(name, emit, move |tuple| [oracle(tuple), Claim::Any])
    }

    /// Lane by lane, with two results.
    pub fn paired(
        name: &str,
        emit: impl Fn(&Site<'_>) + Send + Sync + 'static,
        oracle: impl Fn(Tuple) -> [Claim; 2] + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, Box::new(emit), Oracle::Lane(Box::new(oracle)))
    }

    pub fn itemwise(
        name: &str,
        emit: impl Fn(&Site<'_>) + Send + Sync + 'static,
        oracle: impl Fn(usize, &[Vec<u64>], &mut [Claim]) + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, Box::new(emit), Oracle::Item(Box::new(oracle)))
    }

    pub fn tidied(self, tidy: impl Fn(&mut Tuple) + Send + Sync + 'static) -> Self {
        Self { tidy: Some(Box::new(tidy)), ..self }
    }

    /// For a variant of a maths function, which needs no larger sample than other functions.
    pub fn usually_sampled(self) -> Self {
        Self { full_sample: USUAL_SAMPLE, ..self }
    }

    /// For a lanewise operation whose three lanes take the room of four. A scalar fills the fourth.
    pub fn padded(self) -> Self {
        let whole = self.emit;
        let emit = move |site: &Site<'_>| {
            whole(site);
            if site.width == 3 {
                whole(&site.fourth_lane());
            }
        };
        Self { emit: Box::new(emit), span: |width| width.next_power_of_two().into(), ..self }
    }

    /// With another oracle, which takes the arguments and this lanewise operation's own oracle.
    pub fn judged_by(
        self,
        oracle: impl Fn(Tuple, &ByLane) -> [Claim; 2] + Send + Sync + 'static,
    ) -> Self {
        let Oracle::Lane(own) = self.oracle else { panic!("{} is not lanewise", self.name) };
        let oracle = Oracle::Lane(Box::new(move |tuple| oracle(tuple, &own)));
        Self { oracle, screen: None, excess: None, ..self }
    }

    /// Whether any argument is kept to a domain.
    #[inline]
    pub fn is_bounded(&self) -> bool {
        !matches!(self.domains, [Domain::All, Domain::All, Domain::All])
    }

    /// Whether a lane's result depends only on its place in the arrays, whatever the width.
    pub fn ignores_width(&self) -> bool {
        matches!(self.oracle, Oracle::Lane(_)) && self.shared == [false; 3]
    }
}

pub fn builtin(name: &str) -> Builtin {
    Builtin::named(name).unwrap_or_else(|| panic!("the kernel language lacks {name}"))
}

/// Calls the built-in `name` on all the arguments, and stores what it gives.
pub fn call(name: &str) -> impl Fn(&Site<'_>) + Send + Sync + use<> {
    let which = builtin(name);
    move |site| match site.result_count() {
        1 => site.set(0, site.k.builtin(which, &site.arguments())),
        _ => {
            let (first, second) = site.k.builtin_pair(which, &site.arguments());
            site.set(0, first);
            site.set(1, second);
        }
    }
}

impl Battery {
    pub(crate) fn new(
        arguments: &[Format],
        results: &[Format],
        promise: impl Into<String>,
        operations: impl IntoIterator<Item = Operation>,
    ) -> Self {
        Self {
            arguments: arguments.to_vec(),
            results: results.to_vec(),
            operations: operations.into_iter().collect(),
            stores_halves: false,
            uses_local_memory: false,
            uses_local_scratch: false,
            argument_space: Space::Global,
            deepen: None,
            promise: promise.into(),
            infers_its_bound: false,
            needs_full_profile: false,
            needs_opencl_c_2: false,
            feature: None,
            is_opencl_c: false,
            build_option: None,
            is_small: false,
        }
    }

    /// With each operation changed.
    pub(crate) fn map(self, change: impl FnMut(Operation) -> Operation) -> Self {
        Self { operations: self.operations.into_iter().map(change).collect(), ..self }
    }

    /// With the operations and arguments that only a full run has.
    pub fn deepened(mut self) -> Self {
        if let Some(deepen) = self.deepen.take() {
            deepen(&mut self);
        }
        self
    }

    /// The type of each argument's array.
    pub fn arguments(&self) -> impl ExactSizeIterator<Item = Scalar> {
        self.arguments.iter().map(|it| it.scalar)
    }

    /// The type of each result's array.
    pub fn results(&self) -> impl ExactSizeIterator<Item = Scalar> {
        self.results.iter().map(|it| it.scalar)
    }

    /// Whether the device must be able to compute with `scalar`.
    pub fn needs(&self, scalar: Scalar) -> bool {
        self.arguments().chain(self.results()).any(|own| own == scalar)
            && !(scalar == Scalar::F16 && self.stores_halves)
    }

    /// What it checks, in a few sentences.
    pub fn description(&self) -> String {
        let mut names: Vec<_> = self.operations.iter().map(|it| it.name.as_str()).collect();
        names.dedup();
        let has = |width: &&u8| self.operations.iter().any(|it| it.widths.contains(width));
        let widths: Vec<_> = WIDTHS.iter().filter(has).map(u8::to_string).collect();
        let (names, widths) = (names.join(", "), widths.join(", "));
        format!(
            "Runs {names} at widths {widths}, and checks every lane on the host. {}",
            self.promise
        )
    }
}
