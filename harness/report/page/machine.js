// The machine and the build.

const yesOrNo = (fact) => (fact === undefined ? "" : fact ? "yes" : "no");
const hertz = inUnits("Hz");

function deviceCard(device) {
  const { clocks, limits } = device;
  return card(device.name, "", definitions([
    [device.backend === "cuda" ? "multiprocessors" : "threads", device.processors],
    ["memory", bytes(device.memory_bytes)],
    ["last-level cache", bytes(device.cache_bytes)],
    ["compute capability", device.compute_capability],
    ["CUDA runtime", device.cuda_runtime],
    ["driver", device.driver],
    ["clock", clocks && `${hertz(clocks.sm_hz)} of ${hertz(clocks.sm_max_hz)}`],
    ["MIG", yesOrNo(device.mig)],
    ["other processes", yesOrNo(device.other_processes)],
    ["measured copy", bandwidth(limits?.copy_bytes_per_s)],
    ["measured float32", flops(limits?.f32_flops_per_s)],
    ["measured float64", flops(limits?.f64_flops_per_s)],
    ["tensor cores, TF32", flops(limits?.tensor_tf32_flops_per_s)],
    ["tensor cores, 16-bit", flops(limits?.tensor_f16_flops_per_s)],
    ["tensor cores, fp8", flops(limits?.tensor_fp8_flops_per_s)],
  ]));
}

function buildCard() {
  const builds = groupBy(environment.plugins, (it) => `${it.compiler}\n${it.compiler_flags}`);
  return card(`gpuharness ${environment.version}`, "",
    definitions([
      ["commit", environment.commit + (environment.dirty ? " with changes" : "")],
      ["guard pages", yesOrNo(environment.guard_pages)],
      ["profiler", environment.profiler],
    ]),
    [...builds].map(([build, plugins]) => html("pre", {},
      plugins.map((it) => `${it.sha256.slice(0, 16)}  ${it.file}\n`), build)));
}

function machineSection() {
  const skipped = groupBy(cases.filter((it) => it.status === "skipped"), (it) => it.reason);
  return grid(environment.devices.map(deviceCard), buildCard(),
    listCard("Why cases were skipped",
      [...skipped].slice(0, 20).map(([reason, group]) => [count(group.length), reason])));
}
