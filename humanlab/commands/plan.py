"""Say what precision and power a class will give, by simulation. Needs no database."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from textwrap import fill

from humanlab_core.design.spec import PRESETS
from humanlab_core.design.spec_parsing import study_design
from humanlab_core.learners.builtin import MACHINES
from humanlab_core.learners.forgetful import DEFAULT_LEARNER
from humanlab_core.planner.plans import Plan, plan
from humanlab_core.planner.power import Power
from humanlab_core.readers.own_materials import Uploads, materials_from
from humanlab_core.readers.study_folder import load_study
from humanlab_core.stats.measures import MEASURES, for_reading

EXAMPLE = "humanlab plan --preset precise --students 300 --width 0.1"


def add_arguments(parser: ArgumentParser) -> None:
    design = parser.add_mutually_exclusive_group()
    design.add_argument("file", nargs="?", type=Path, help="a study file to take the design from")
    design.add_argument("--preset", type=str.lower, choices=PRESETS, help="default: paper")
    parser.add_argument(
        "--students", type=int, metavar="N", help="who finish (default: expected_students)"
    )
    parser.add_argument(
        "--width", type=float, metavar="W", help="find the class for this width; 0.2 means ±0.1"
    )
    parser.add_argument(
        "--conditions",
        type=int,
        metavar="C",
        help="find the difference that C conditions could show (default: the study file's)",
    )
    parser.add_argument(
        "--learner",
        default=DEFAULT_LEARNER,
        metavar="NAME",
        help=f"{', '.join(MACHINES)} or the made-up {DEFAULT_LEARNER} (the default)",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="default: 0")
    parser.add_argument("--json", action="store_true", help="print JSON, with numbers unrounded")


def run(options: Namespace) -> None:
    if options.file:
        spec, uploads = load_study(options.file)
    else:
        spec, uploads = study_design(preset=options.preset or "paper"), Uploads()
    students = spec.expected_students if options.students is None else options.students
    result = plan(
        spec,
        students,
        width=options.width,
        learner=options.learner,
        seed=options.seed,
        conditions=options.conditions,
        materials=materials_from(spec, uploads),
    )
    print(json.dumps(result.as_dict(), indent=2) if options.json else "\n".join(report(result)))


def report(result: Plan) -> list[str]:
    shown = for_reading([*(of.measure for of in result.precision), *result.no_margin])
    lines = [
        f"A simulated class of {result.students:,}, from the {result.preset} preset",
        f"A student needs up to about {result.stated_minutes} min.",
    ]
    if needed := result.needed:
        lines.append(
            f"For {needed.measure} intervals {needed.width:g} wide (±{needed.width / 2:g}), "
            f"about {needed.students:,} students must finish."
        )
    lines += ["", f"{'95% intervals':<26}{'margin':>8}{'width':>8}{'widest':>8}   in each cell"]
    lines += [
        f"{of.measure:<26}{f'±{of.margin:.3f}':>8}{of.width:>8.3f}{of.widest:>8.3f}   "
        f"{of.units:,.1f} {MEASURES[of.measure].unit}s"
        + (f"; {1 - of.with_interval:.0%} of cells get none" if of.with_interval < 1 else "")
        for of in result.precision
        if of.measure in shown
    ]
    lines += [
        f"{name:<26}{'-':>8}{'-':>8}{'-':>8}   most cells get none"
        for name in result.no_margin
        if name in shown
    ]
    if result.pooled:
        lines += ["", f"{'a task, over its sizes':<26}{'margin':>8}"]
    lines += [
        f"{of.measure:<26}{f'±{of.margin:.3f}':>8}" for of in result.pooled if of.measure in shown
    ]
    if result.conditions:
        lines += ["", f"{f'between {result.conditions} conditions':<26}{'detectable':>10}"]
        lines += [
            f"{of.measure:<26}{'-' if of.difference is None else f'{of.difference:.3f}':>10}"
            for of in result.differences
            if of.measure in shown
        ]
    if result.tests_a_claim:
        lines += ["", f"{'claim':<26}{'detectable':>10}{'simulated':>11}{'power':>7}"]
        lines += [power_row(power) for power in result.power]
        lines += ["", "Simulated: the effect in the simulated students, which the power is for."]
    else:
        lines += ["", "This design and class can test none of the paper's claims."]
    lines += ["Detectable: the smallest effect that this class finds 80% of the time.", ""]
    return lines + [
        fill(line, 90, initial_indent="- ", subsequent_indent="  ") for line in result.assumptions
    ]


def power_row(of: Power) -> str:
    detectable = "-" if of.detectable is None else f"{of.detectable:.3f}"
    effect, power = ("-", "-") if of.effect is None else (f"{of.effect:+.3f}", f"{of.power:.0%}")
    return f"{of.key:<26}{detectable:>10}{effect:>11}{power:>7}   {of.note}".rstrip()
