//! Lays today's structs out as another revision has them, member by member.

use std::{collections::HashSet, mem::MaybeUninit, ptr};

use urcts_spec::{Api, CType, Field, Function, Record, Shape, TypeDef, compare::same_definition};

use crate::{Arg, built};

/// No case has a longer chain of structs. It bounds one that leads back to itself.
const DEEPEST: usize = 16;

/// The memory of converted arguments, which must last through their call.
#[derive(Default)]
pub(crate) struct Blocks(Vec<Box<[MaybeUninit<u64>]>>);

impl Blocks {
    /// So many zero bytes, aligned for any member.
    pub(super) fn zeros(&mut self, size: usize) -> *mut u8 {
        self.0.push_mut(Box::new_zeroed_slice(size.div_ceil(8))).as_mut_ptr().cast()
    }

    pub(super) fn word(&mut self, word: u64) -> *const u8 {
        self.0.push_mut(Box::new([MaybeUninit::new(word)])).as_ptr().cast()
    }
}

/// The types that both the built spec and a revision have, and define differently.
#[derive(Default)]
pub(crate) struct Changed(HashSet<&'static str>);

/// The name of a type that cannot be converted.
type Converted<T> = Result<T, String>;

impl Changed {
    pub fn new(api: &Api) -> Self {
        let differs =
            |name: &&str| api.types.contains_key(*name) && !same_definition(built(), api, name);
        Self(built().types.keys().map(String::as_str).filter(differs).collect())
    }

    /// A changed type that a value of `name` holds or points to, but for what `pNext` leads to.
    fn within(&self, name: &str, depth: usize) -> Option<&'static str> {
        let members = built().record(name).filter(|_| depth < DEEPEST).map(|it| &it.members);
        let mut inner = members.into_iter().flatten().filter(|member| member.ty.base != name);
        self.0
            .get(name)
            .copied()
            .or_else(|| inner.find_map(|it| self.within(&it.ty.base, depth + 1)))
    }

    /// A changed type that `function` has anywhere but in a struct which it only reads through a pointer.
    pub fn obstacle(&self, function: &Function) -> Option<&'static str> {
        let is_read = |it: &Field| {
            it.ty.pointers == 1 && !it.notes.output && built().record(&it.ty.base).is_some()
        };
        let mut others = function.params.iter().filter(|param| !is_read(param));
        others.find_map(|param| self.within(&param.ty.base, 0))
    }

    /// The argument for `param`, with each struct that it leads to in the layout of `api`.
    pub fn argument<'a>(
        &self,
        api: &Api,
        param: &Field,
        arg: Arg<'a>,
        blocks: &mut Blocks,
    ) -> Converted<Arg<'a>> {
        let (Arg::Input(start, length), 1) = (arg, param.ty.pointers) else { return Ok(arg) };
        if self.0.is_empty() || built().record(&param.ty.base).is_none() {
            return Ok(arg);
        }
        let ty = param.ty.element();
        let count = length / size(built(), &ty);
        let mut converter = Converter { changed: self, api, blocks, depth: 0 };
        // SAFETY: the caller's argument is so many structs, and what they point to is the caller's too.
        let start = unsafe { converter.array(&ty, start, count) }?;
        Ok(Arg::Input(start, count * size(api, &ty)))
    }
}

fn size(api: &Api, ty: &CType) -> usize {
    api.layout(ty).map_or(0, |layout| layout.size)
}

/// Each member of a struct, with its offset.
fn members<'a>(api: &'a Api, ty: &CType, record: &'a Record) -> Vec<(&'a Field, usize)> {
    record.members.iter().zip(api.layout(ty).map(|it| it.offsets).unwrap_or_default()).collect()
}

/// # Safety
/// `from` points to an initialized scalar of `size` bytes, at most eight.
unsafe fn number(from: *const u8, size: usize) -> u64 {
    let mut bytes = [0; 8];
    // SAFETY: the caller vouches for the source.
    unsafe { ptr::copy_nonoverlapping(from, bytes.as_mut_ptr(), size.min(8)) };
    u64::from_le_bytes(bytes)
}

struct Converter<'a> {
    changed: &'a Changed,
    api: &'a Api,
    blocks: &'a mut Blocks,
    depth: usize,
}

impl Converter<'_> {
    /// A converted copy of `count` structs.
    ///
    /// # Safety
    /// They are at `from`, and each pointer to a struct in them is null or valid.
    unsafe fn array(&mut self, ty: &CType, from: *const u8, count: usize) -> Converted<*const u8> {
        let [ours, theirs] = [built(), self.api].map(|api| size(api, ty));
        if theirs == 0 || self.depth == DEEPEST {
            return Err(ty.base.clone());
        }
        let to = self.blocks.zeros(count * theirs);
        self.depth += 1;
        for at in 0..count {
            // SAFETY: both arrays have so many elements.
            unsafe { self.value(ty, from.add(at * ours), to.add(at * theirs)) }?;
        }
        self.depth -= 1;
        Ok(to)
    }

    /// A member that only the revision has stays zero. One that it lacks must be zero, and a number of
    /// another width must fit.
    ///
    /// # Safety
    /// As for [`Self::array`], and `to` is a zeroed `ty` of the revision.
    unsafe fn value(&mut self, ty: &CType, from: *const u8, to: *mut u8) -> Converted<()> {
        let structs = (built().shape(ty), self.api.shape(ty));
        let (Some(Shape::Record(ours @ Record { union: false, .. })), Some(Shape::Record(theirs))) =
            structs
        else {
            if let Some(name) = self.changed.within(&ty.base, 0) {
                return Err(name.to_owned());
            }
            // SAFETY: both revisions give the type this size.
            unsafe { ptr::copy_nonoverlapping(from, to, size(built(), ty)) };
            return Ok(());
        };
        let (ours, theirs) = (members(built(), ty, ours), members(self.api, ty, theirs));
        let read = |name: &str| {
            let &(member, offset) = ours.iter().find(|(member, _)| member.name == name)?;
            let is_scalar =
                !matches!(built().shape(&member.ty)?, Shape::Record(_) | Shape::Array(_));
            // SAFETY: it is a scalar member of the caller's struct.
            is_scalar.then(|| unsafe { number(from.add(offset), size(built(), &member.ty)) })
        };
        for &(member, offset) in &ours {
            let namesake =
                theirs.iter().find(|(it, _)| it.name == member.name && it.ty == member.ty);
            let Some(&(_, place)) = namesake else {
                let number = read(&member.name).ok_or_else(|| ty.base.clone())?;
                if number != 0 {
                    let resized = theirs
                        .iter()
                        .find_map(|&(it, place)| Some((self.room_for(number, member, it)?, place)));
                    let (width, place) = resized.ok_or_else(|| ty.base.clone())?;
                    // SAFETY: the revision's member has so many bytes, and no number has more than eight.
                    unsafe { to.add(place).copy_from(number.to_le_bytes().as_ptr(), width) };
                }
                continue;
            };
            let address = read(&member.name).filter(|_| member.ty.pointers == 1);
            // A null pointer stays null, whatever has become of its type.
            if address == Some(0) {
                continue;
            }
            // SAFETY: the member lies in each struct, and the caller vouches for what it points to.
            unsafe {
                match address.and_then(|it| Some((it, self.pointee(member, it as *const u8)?))) {
                    Some((address, pointee)) => {
                        let count = member.notes.count.as_deref().and_then(read).unwrap_or(1);
                        let copy = self.array(&pointee, address as *const u8, count as usize)?;
                        to.add(place).cast::<*const u8>().write(copy);
                    }
                    None => self.value(&member.ty, from.add(offset), to.add(place))?,
                }
            }
        }
        Ok(())
    }

    /// The size of `theirs`, if it is the unsigned member `ours` in a width that holds `number`.
    fn room_for(&self, number: u64, ours: &Field, theirs: &Field) -> Option<usize> {
        let shapes = (built().shape(&ours.ty)?, self.api.shape(&theirs.ty)?);
        let is_namesake =
            ours.name == theirs.name && matches!(shapes, (Shape::Unsigned(_), Shape::Unsigned(_)));
        let width = size(self.api, &theirs.ty);
        let fits = number.to_le_bytes().get(width..)?.iter().all(|&byte| byte == 0);
        (is_namesake && fits).then_some(width)
    }

    /// The type at `address`, if it is a struct that may need converting.
    ///
    /// # Safety
    /// `address` is the valid value of `member`.
    unsafe fn pointee(&self, member: &Field, address: *const u8) -> Option<CType> {
        if member.name != "pNext" {
            let base = &member.ty.base;
            return built()
                .record(base)
                .and(self.changed.within(base, 0))
                .map(|_| member.ty.element());
        }
        // SAFETY: each struct of a chain starts with its tag, which a case has numbered for the revision.
        let tag = unsafe { address.cast::<u32>().read() };
        let mut structs = built().types.iter().filter(|(_, it)| matches!(it, TypeDef::Record(_)));
        let found = structs
            .find(|(name, _)| self.api.structure_type(name).is_some_and(|it| it.value == tag));
        found.map(|(name, _)| CType::named(name))
    }
}

#[cfg(test)]
mod tests {
    use urcts_api::*;

    use super::*;

    #[test]
    fn a_changed_struct_in_a_chain_is_laid_out_anew() {
        let mut api = built().clone();
        let Some(TypeDef::Record(record)) = api.types.get_mut("ur_usm_host_desc_t") else {
            panic!("it is a struct")
        };
        let added = Field { name: "added".to_owned(), ..record.members[2].clone() };
        record.members.insert(2, added);

        let flags = ur_usm_host_mem_flags_t::INITIAL_PLACEMENT;
        let stype = ur_structure_type_t::USM_HOST_DESC;
        let next = ur_usm_host_desc_t { stype, flags, ..Default::default() };
        let first =
            ur_usm_desc_t { pNext: (&raw const next).cast(), align: 64, ..Default::default() };
        let (param, mut blocks) =
            (&built().functions["urUSMHostAlloc"].params[1], Blocks::default());
        let arg =
            Changed::new(&api).argument(&api, param, Arg::input(&first), &mut blocks).unwrap();

        // SAFETY: the copies lie in `blocks`. The first is as it was, and the second is six words of 32 bits.
        let (align, words) = unsafe {
            let copy = &*(arg.word() as *const ur_usm_desc_t);
            (copy.align, copy.pNext.cast::<[u32; 6]>().read())
        };
        assert_eq!((align, words[0], words[4], words[5]), (64, stype.0, 0, flags.0));
    }

    #[test]
    fn a_narrower_member_takes_only_a_number_that_fits() {
        let mut api = built().clone();
        let Some(TypeDef::Record(record)) = api.types.get_mut("ur_buffer_region_t") else {
            panic!("it is a struct")
        };
        record.members[2..].iter_mut().for_each(|member| member.ty = CType::named("uint32_t"));

        let (param, mut blocks) =
            (&built().functions["urMemBufferPartition"].params[3], Blocks::default());
        let mut convert = |size| {
            let region = ur_buffer_region_t { origin: 5, size, ..Default::default() };
            let arg = Changed::new(&api).argument(&api, param, Arg::input(&region), &mut blocks)?;
            // SAFETY: the copy lies in `blocks`, and has two numbers of 32 bits after its tag and `pNext`.
            Ok(unsafe { (arg.word() as *const [u32; 2]).add(2).read() })
        };
        assert_eq!(convert(u32::MAX as usize), Ok([5, u32::MAX]));
        assert_eq!(convert(1 << 32), Err("ur_buffer_region_t".to_owned()));
    }
}
