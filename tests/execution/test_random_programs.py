"""A fixed few of the programs that `make test-random` runs by the thousand."""

import unittest
from dataclasses import replace

from cases import compile_valid, make_case
from generator.program import generate
from judges import JUDGES, Judges, Verdict, difference
from plans import DEFAULT_PLANS, planned_flags

SEEDS = range(10)


class RandomPrograms(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.judges = Judges(JUDGES)
        cls.addClassCleanup(cls.judges.close)

    def test_passes_keep_results(self):
        cases = list(filter(None, map(make_case, SEEDS)))
        self.assertGreater(len(cases), len(SEEDS) * 0.8)
        for case in cases:
            with self.subTest(seed=case.seed):
                findings = self.judges.examine(case, planned_flags(case, DEFAULT_PLANS))
                self.assertEqual([str(finding) for finding in findings], [])

    def test_each_judge_sees_a_changed_program(self):
        case = make_case(0)
        source = case.program.source.replace("7u] ^= trace", "7u] ^= ~trace")
        changed = compile_valid(source, case.target, ())
        for judge in JUDGES:
            before, after = (self.judges.outcome(judge, case, module)
                             for module in (case.module, changed))
            self.assertIn("binding 1", difference(before, after))

    def test_an_undefined_program_is_not_judged(self):
        case = make_case(0)
        source = case.program.source.replace("uint trace = 1u;", "uint trace;")
        undefined = replace(case, module=compile_valid(source, case.target, ()))
        findings = self.judges.examine(undefined, [["-O"]])
        self.assertEqual([finding.verdict for finding in findings], [Verdict.UNDEFINED])

    def test_a_seed_always_gives_the_same_program(self):
        self.assertEqual(generate(7), generate(7))
        self.assertNotEqual(generate(7).source, generate(8).source)
