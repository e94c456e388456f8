//! Work-items, arguments, memory and control flow.

use urcts_kernel::{Builder, Type};
use urcts_spirv_interpreter::Range;

use super::{Cases, Input, Launch, bytes, line};

impl Cases {
    fn add(
        &mut self,
        name: &str,
        range: Range,
        inputs: Vec<Input>,
        expected: Vec<u64>,
        body: impl FnOnce(&Builder),
    ) {
        self.module.kernel(name, body).unwrap();
        self.launches.push(Launch { kernel: name.into(), range, inputs, expected });
    }
}

/// Apart from the rest, since CUDA and HIP lack it.
pub fn dimensions() -> Cases {
    let mut cases = Cases::default();
    cases.add("dimensions", Range { dimensions: 2, ..line(1, 1) }, vec![], vec![2], |k| {
        k.parameter(Type::U64.global()).store(0, k.dimensions().convert(Type::U64));
    });
    cases
}

pub fn execution() -> Cases {
    let mut cases = Cases::default();
    for add in [work_items, control_flow, local_memory, arguments] {
        add(&mut cases);
    }
    cases.add("atomic", line(4096, 8), vec![Input::Buffer(vec![0; 4])], vec![1; 4096], |k| {
        let out = k.parameter(Type::U64.global());
        out.store(k.parameter(Type::I32.global()).atomic_add(0, 3) / 3, 1u64);
    });
    cases
}

fn work_items(cases: &mut Cases) {
    let range @ Range { offset, global, local, .. } =
        Range { dimensions: 3, offset: [5, 60, 700], global: [8, 6, 5], local: [2, 3, 1] };
    let mut expected = Vec::new();
    for index in 0..8 * 6 * 5 {
        for (d, i) in [index % 8, index / 8 % 6, index / 48].into_iter().enumerate() {
            let row = [
                offset[d] + i,
                i % local[d],
                i / local[d],
                global[d],
                local[d],
                global[d] / local[d],
                offset[d],
            ];
            expected.extend(row.map(|value| value as u64));
        }
    }
    let place = cases.module.function("place", |f| {
        let [x, y, z] = [0, 1, 2].map(|d| f.global_id(d) - f.global_offset(d));
        (z * 6u64 + y) * 8u64 + x
    });
    cases.add("work_items", range, vec![], expected, |k| {
        let out = k.parameter(Type::U64.global()).element(k.call(&place.unwrap(), &[]) * 21u64);
        let queries = [
            Builder::global_id,
            Builder::local_id,
            Builder::group_id,
            Builder::global_size,
            Builder::local_size,
            Builder::group_count,
            Builder::global_offset,
        ];
        for d in 0..3 {
            for (query, index) in queries.iter().zip(0..) {
                out.store(d * 7 + index, query(k, d));
            }
        }
    });
}

fn control_flow(cases: &mut Cases) {
    let collatz = cases.module.function("collatz", |f| {
        let (n, steps) = (f.variable(f.parameter(Type::U64)), f.variable(0u64));
        f.while_loop(
            || n.get().gt(1u64),
            || {
                f.if_else(
                    (n.get() & 1u64).eq(0u64),
                    || n.set(n.get() >> 1),
                    || n.set(n.get() * 3u64 + 1u64),
                );
                steps.set(steps.get() + 1u64);
            },
        );
        steps.get()
    });
    let steps = |n: u64| {
        let next = |&n: &u64| (n > 1).then(|| if n % 2 == 0 { n / 2 } else { 3 * n + 1 });
        std::iter::successors(Some(n), next).count() as u64 - 1
    };
    let expected = (0..32).map(|i| (2..i).map(steps).sum()).collect();
    cases.add("control_flow", line(32, 4), vec![], expected, |k| {
        let (out, i, sum) =
            (k.variable(k.parameter(Type::U64.global())), k.global_id(0), k.variable(0u64));
        k.for_range(2u64, i, |n| sum.set(sum.get() + k.call(&collatz.unwrap(), &[n])));
        out.set(out.get().element(i + 1u64));
        out.get().store(-1i8, sum.get());
    });
}

fn local_memory(cases: &mut Cases) {
    let publish = cases.module.void_function("publish", |f| {
        f.parameter(Type::U64.local()).store(f.local_id(0), f.parameter(Type::U64));
        f.barrier();
    });
    let publish = publish.unwrap();
    // Three times, each work-item takes its neighbour's value, mirrored through a second array.
    let expected =
        (0..32).map(|i| i / 8 * 8 + (0..3).fold(i % 8, |from, _| 7 - (from + 1) % 8)).collect();
    cases.add("local_memory", line(32, 8), vec![Input::Local(64)], expected, |k| {
        k.require_work_group_size([8, 1, 1]);
        let (out, given) = (k.parameter(Type::U64.global()), k.parameter(Type::U64.local()));
        let (own, i, value) =
            (k.local_array(Type::U64, 8), k.local_id(0), k.variable(k.global_id(0)));
        k.for_range(0, 3, |_| {
            k.call_void(&publish, &[given, value.get()]);
            k.call_void(&publish, &[own, given.load(i ^ 7u64)]);
            value.set(own.load((i + 1u64) % 8u64));
        });
        out.store(k.global_id(0), value.get());
    });
}

fn arguments(cases: &mut Cases) {
    let inputs = [bytes([-3i8]), bytes([2.5f64]), bytes([10u16, 20, 30, 0])].map(Input::Value);
    let inputs = inputs.into_iter().chain([Input::Buffer(vec![0; 48])]).collect();
    cases.add(
        "arguments",
        line(1, 1),
        inputs,
        vec![-3i64 as u64, 2.5f64.to_bits(), 10, 30, 24],
        |k| {
            let out = k.parameter(Type::U64.global());
            out.store(0, k.parameter(Type::I8).convert(Type::U64));
            out.store(1, k.parameter(Type::F64).bitcast(Type::U64));
            let vector = k.parameter(Type::U16.vector(3));
            let vectors = k.parameter(vector.ty().global());
            vectors.store(1, k.vector(&[vector.lane(2), vector.lane(1), vector.lane(0)]));
            out.store(2, vectors.load(1).lane(2).convert(Type::U64));
            out.store(3, vectors.load(1).lane(0).convert(Type::U64));
            out.store(4, vectors.element(3).address() - vectors.address());
        },
    );
}
