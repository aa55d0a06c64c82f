"""One input, one output."""

import json
import random
import re
import resource
import struct

from harness import INVALID, SHADER, WINDOWS_PROGRAM, ProgramTest, posix_only


class Habits(ProgramTest):
    def test_flags_may_follow_the_file_and_output_may_overwrite_input(self):
        path = self.put("a.spv", self.module())
        path.chmod(0o640)
        self.run_program("a.spv", "-o", "a.spv", "--target-env", "vulkan1.1", "--O")
        self.assertEqual(self.get("a.spv"), self.module("-O"))
        self.assertLess(len(self.get("a.spv")), len(self.module()))
        if not WINDOWS_PROGRAM:
            self.assertEqual(path.stat().st_mode & 0o777, 0o640)
        self.assertEqual(self.files(), ["a.spv"])

    @posix_only
    def test_output_goes_through_a_link(self):
        (self.folder / "link.spv").symlink_to("real.spv")
        self.run_program("-o", "link.spv", input=SHADER.encode())
        self.assertTrue((self.folder / "link.spv").is_symlink())
        self.assertEqual(self.get("real.spv"), self.module())

    def test_reflection_goes_to_a_file_or_a_tree(self):
        self.put("in/a/b.spv", SHADER)
        self.run_program("in/a/b.spv", "-o", "b.spv", "--reflect=b.json")
        self.assertEqual(json.loads(self.get("b.json"))["entry_points"][0]["name"], "main")
        self.run_program("in", "--out-dir", "out", "--reflect", "facts")
        self.assertEqual(self.get("facts/a/b.spv.json"), self.get("b.json"))
        self.run_program("in/a/b.spv", "-o", "c.spv", "--reflect=absent/c.json", status=1)
        self.assertNotIn("c.spv", self.files())

    def test_wrong_usage_exits_with_2(self):
        for words, message in [
            (["a.spv"], "no output is named"),
            (["a.spv", "-o"], "-o needs an argument"),
            (["a", "b", "-o", "c"], "more than one input"),
            (["--outdir=x", "a"], "nearest known one is --out-dir"),
            (["--strip-debugs"], "nearest known one is --strip-debug"),
            (["--check", "--out-dir", "x", "a"], "only one of"),
            (["--format=json", "a", "-o", "b"], "--format goes with --check"),
            (["--check", "-j0", "a"], "expected a whole number"),
            (["--compare", "a"], "takes two modules"),
        ]:
            with self.subTest(words):
                self.assertIn(message, self.run_program(*words, status=2).errors)

    def test_help_starts_with_the_common_flags(self):
        flags = re.findall(r"^  (-[\w-]+)", self.run_program("--help").stdout.decode(), re.M)
        self.assertEqual(flags[0], "-o")
        self.assertLess(flags.index("-O"), flags.index("--sink-lets"))
        self.assertLess(flags.index("--sink-lets"), flags.index("--loop-fusion"))

    def test_config_file_as_an_editor_saves_it(self):
        self.put("flags", '\ufeff# first\r\n\r\n--sink-lets\t--strip-debug # more\r\n'
                          '--target-env\r\nvulkan1.1 --set-spec-const-default-value "1:2 3:4"')
        self.assertEqual(self.module("-Oconfig=flags"), self.module("--sink-lets", "--strip-debug"))

    def test_config_file_errors_give_the_line(self):
        for text, message in [("-O\n\n--nonsense", "flags:3: unknown flag"),
                              ("-Oconfig=flags", "flags:1: -Oconfig cannot"),
                              ('--specialize="1:2', "flags:1: a quote")]:
            self.put("flags", text)
            self.assertIn(message, self.run_program("-Oconfig=flags", status=2).errors)


class Inspection(ProgramTest):
    def log(self, *flags):
        return self.run_program(*flags, "-o", "out.spv", input=SHADER.encode()).errors

    def test_print_changed_shows_only_what_changed(self):
        lines = self.log("--freeze-spec-const", "--sink-lets", "--print-changed").splitlines()
        self.assertEqual(lines[:2], ["--- before --sink-lets", "+++ after --sink-lets"])
        changes = [line[0] + line.split()[3] for line in lines[2:] if line[0] in "+-"]
        self.assertEqual(changes, ["-OpCopyObject", "-OpFAdd", "+OpFAdd"])

    def test_print_all_shows_the_module_before_each_pass_and_at_the_end(self):
        parts = self.log("--sink-lets", "--strip-debug", "--print-all").split("; IR ")[1:]
        seen = [("OpCopyObject" in part, "OpName" in part) for part in parts]
        self.assertEqual(seen, [(True, True), (False, True), (False, False)])

    def test_stats_and_time_report(self):
        log = self.log("--sink-lets", "--stats", "--time-report")
        self.assertRegex(log, rf"bytes +{len(self.module())} -> +{len(self.get('out.spv'))} ")
        self.assertRegex(log, r"\ninstructions +26 -> +25 ")
        self.assertRegex(log, r"\d ms  --sink-lets")

    def test_verify_follows_constants_that_share_an_id_and_are_frozen(self):
        text = (SHADER.replace("%one = OpConstant %float 1", "%one = OpSpecConstant %float 1\n"
                               "%two = OpSpecConstant %float 2")
                .replace("%void =", "OpDecorate %one SpecId 0\nOpDecorate %two SpecId 0\n%void =")
                .replace("OpCopyObject %float %x", "OpFMul %float %x %two"))
        for flags in [[], ["--set-spec-const-default-value=0:2"]]:
            frozen = self.module(*flags, "--freeze-spec-const", "--verify", "-S", text=text)
            self.assertNotIn(b"OpSpecConstant", frozen)

    def test_compare(self):
        self.put("a.spvasm", SHADER)
        self.put("same.spv", self.module("-O"))
        self.put("other.spvasm", SHADER.replace("OpFAdd", "OpFSub"))
        self.run_program("--compare", "a.spvasm", "same.spv")
        report = self.run_program("--compare", "a.spvasm", "other.spvasm", status=1).stdout
        self.assertRegex(report, b"differ.*seed")
        self.put("endless.spvasm", SHADER.replace(
            "OpReturn", "OpBranch %loop\n%loop = OpLabel\nOpLoopMerge %end %loop None\n"
            "OpBranch %loop\n%end = OpLabel\nOpUnreachable"))
        self.run_program("--compare", "--verify-trials=1", *["endless.spvasm"] * 2, status=3)


class Failures(ProgramTest):
    def refuse(self, *words, **options):
        self.put("out.spv", "precious")
        before = self.files()
        errors = self.run_program(*words, "-o", "out.spv", status=1, **options).errors
        self.assertEqual(self.get("out.spv"), b"precious")
        self.assertEqual(self.files(), before)
        return errors

    def test_bad_input_gets_one_message_with_its_name_and_cause(self):
        module = self.module()
        for contents, cause in [(b"", "empty"), (module[:-2], "truncated"),
                                (module[:-4], r"at byte \d+.*no end"),
                                (b"\x89PNG\0\0\0\0", "magic number"),
                                ("#version 450\n", "shader source"),
                                (INVALID, "lit.frag:12: error: invalid module")]:
            with self.subTest(cause):
                self.put("in.spv", contents)
                errors = self.refuse("-O", "in.spv")
                self.assertRegex(errors, "^in.spv: .*" + cause)
                self.assertEqual(errors.count("error:"), 1)

    def test_input_that_cannot_be_read(self):
        self.assertIn("gone.spv: error: cannot read", self.refuse("gone.spv"))
        self.assertIn("cannot read", self.refuse("."))
        with open(self.folder / "huge.spv", "wb") as huge:
            huge.truncate(1 << 30)
        self.assertIn("limit of 256 MiB", self.refuse("huge.spv"))

    def test_invalid_input_is_never_blamed_on_a_pass(self):
        # Only the large one is validated beside the passes.
        for text in [INVALID, INVALID.replace("lit.frag", "x" * 5000)]:
            self.put("in.spvasm", text)
            for flags in [[], ["--single-thread"], ["--validate=output"], ["--validate-after-all"],
                          ["--validator=native", "--validate=output"]]:
                errors = self.refuse("--sink-lets", "in.spvasm", *flags)
                self.assertIn("error: invalid module", errors)
        self.run_program("--skip-validation", "--sink-lets", "in.spvasm", "-o", "out.spv")

    def test_a_huge_id_bound_names_its_flag(self):
        module = self.module()
        self.put("in.spv", module[:12] + struct.pack("=I", 5_000_000) + module[16:])
        self.assertIn("--max-id-bound=5000000", self.refuse("in.spv"))
        self.run_program("--max-id-bound=5000000", "-O", "in.spv", "-o", "out.spv")

    @posix_only
    def test_a_write_that_is_cut_short_harms_nothing(self):
        self.put("in.spv", self.module())
        errors = self.refuse(
            "in.spv", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64)))
        self.assertIn("cannot write out.spv", errors)

    def test_standard_output_that_cannot_be_written(self):
        with open(self.put("read-only", ""), "rb") as stream:
            self.run_program("-S", input=SHADER.encode(), stdout=stream, status=1)
            self.run_program("--help", stdout=stream, status=1)

    def test_a_thousand_damaged_modules(self):
        module, chance = self.module(), random.Random(1)
        for number in range(1000):
            damaged = bytearray(module)
            for _ in range(chance.randint(1, 3)):
                place = chance.randrange(len(module)) & ~chance.choice([0, 3])
                damaged[place] = chance.choice([chance.randrange(20), chance.randrange(256)])
            self.put(f"in/{number}.spv", damaged[:chance.choice([None, None, place])])
            self.put(f"out/{number}.spv", "precious")
        errors = self.run_program("-O", "in", "--out-dir", "out", status=1).errors
        self.assertNotIn("a fault in spirv-hone", errors)
        failed = set(re.findall(r"^in/(\d+\.spv).*error:", errors, re.M))
        kept = {name for name in self.files("out") if self.get("out/" + name) == b"precious"}
        self.assertEqual(kept, failed)
        self.assertIn(f"1000 files, {len(failed)} failed", errors)
