"""--validator, and how little a run needs of SPIRV-Tools. These pass under SPIRV_TOOLS=no too."""

import json
import shutil
import struct
import subprocess
import unittest
from xml.etree import ElementTree

from harness import BUILD, COMMAND, INVALID, SHADER, ProgramTest, posix_only

TWICE_INVALID = SHADER.replace("OpFAdd", "OpIAdd").replace(
    "OpStore", "OpLine %file 13 0\n%product = OpIMul %float %x %x\nOpStore")

# Our validator does not know the rules of this extension.
EXTENDED = ("OpMemoryModel", 'OpExtension "SPV_INTEL_fpga_reg"\nOpMemoryModel')
RARE, INVALID_RARE = SHADER.replace(*EXTENDED), INVALID.replace(*EXTENDED)

SCALAR_LAYOUT = SHADER.replace("%void =", """\
OpDecorate %Push Block
OpMemberDecorate %Push 0 Offset 0
OpMemberDecorate %Push 1 Offset 4
%void =""").replace("%in = OpVariable", """\
%vec4 = OpTypeVector %float 4
%Push = OpTypeStruct %float %vec4
%to_Push = OpTypePointer PushConstant %Push
%push = OpVariable %to_Push PushConstant
%in = OpVariable""")

HUGE_ARRAY = SCALAR_LAYOUT.replace("1 Offset 4", """\
1 Offset 4
OpDecorate %row ArrayStride 4
OpDecorate %rows ArrayStride 4""").replace("%Push = OpTypeStruct %float %vec4", """\
%count = OpTypeInt 32 0
%once = OpConstant %count 1
%many = OpConstant %count 0x40000000
%row = OpTypeArray %float %many
%rows = OpTypeArray %row %once
%Push = OpTypeStruct %float %rows""")


def output_of(*command, text: str = "") -> bytes:
    return subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout


def assemble(text: str) -> bytes:
    return output_of("spirv-as", "--target-env", "spv1.0", "-", "-o", "-", text=text)


VERSION = output_of(*COMMAND, "--version").decode()
HAS_TOOLS = "SPIRV-Tools" in VERSION
LIBRARIES = output_of("readelf", "--dynamic", BUILD / "spirv-hone").decode()
MODULES = {"valid": SHADER, "invalid": INVALID, "twice": TWICE_INVALID, "rare": RARE,
           "bad-rare": INVALID_RARE, "scalar": SCALAR_LAYOUT}
BINARIES = {name: assemble(text) for name, text in MODULES.items()}


class ValidatorTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        for name, binary in BINARIES.items():
            self.put(name, binary)

    def check(self, *words: str, status: int = 0) -> str:
        return self.run_program("--check", *words, status=status).stdout.decode()


class Native(ValidatorTest):
    def check(self, *words: str, status: int = 0) -> str:
        return super().check("--validator=native", *words, status=status)

    def test_the_status_is_that_of_the_worst_verdict(self) -> None:
        for passes in [[], ["-O"]]:
            self.assertRegex(self.check(*passes, "valid"), "^1 file, 0 failed, ")
            self.assertIn("0 failed, 1 undecided", self.check(*passes, "valid", "rare", status=4))
            self.assertIn("1 failed, 1 undecided",
                          self.check(*passes, "rare", "invalid", status=1))
        self.check("-Werror", "rare", status=1)

    def test_a_capability_that_grammars_disagree_on_implies_nothing(self) -> None:
        self.put("implied", assemble(SHADER.replace(
            "OpCapability Shader",
            'OpCapability Int64ImageEXT\nOpExtension "SPV_EXT_shader_image_int64"')))
        self.assertIn("Int64ImageEXT", self.check("implied", status=4))

    def test_an_array_whose_size_spirv_val_wraps_around_is_undecided(self) -> None:
        self.put("huge", assemble(HUGE_ARRAY))
        self.assertIn("arrays of 2 GB", self.check("--target-env=vulkan1.0", "huge", status=4))

    def test_each_error_names_its_line_its_instruction_and_its_rule(self) -> None:
        first, second, _ = self.check("twice", status=1).splitlines()
        self.assertRegex(first, r"^twice: lit.frag:12: error: .*at byte \d+, OpIAdd.* \[[\w-]+\]$")
        self.assertRegex(second, r"^twice: lit.frag:13: error: .*OpIMul.* \[[\w-]+\]$")

    def test_every_format_tells_the_three_verdicts_apart(self) -> None:
        def report(kind: str) -> str:
            return self.check("--format=" + kind, "valid", "twice", "rare", status=1)

        whole = json.loads(report("json"))
        self.assertEqual((whole["checked"], whole["failed"], whole["undecided"]), (3, 1, 1))
        self.assertEqual([(file["passed"], file.get("undecided"), len(file["findings"]))
                          for file in whole["files"]],
                         [(True, None, 0), (False, None, 2), (False, True, 1)])
        suite = ElementTree.fromstring(report("junit"))[0]
        self.assertEqual((suite.get("failures"), suite.get("skipped")), ("1", "1"))
        self.assertEqual([[part.tag for part in case] for case in suite],
                         [[], ["failure"], ["skipped"]])
        self.assertRegex(report("github"), "^::error file=lit.frag,line=12,.*\n"
                         "::error file=lit.frag,line=13,.*\n::warning file=rare,")

    def test_an_undecided_module_is_optimized_with_one_warning(self) -> None:
        done = self.run_program("--validator=native", "-O", "rare", "-o", "out")
        self.assertRegex(done.errors, "^rare: warning: the module is not fully validated: .*\n$")

    def test_a_flag_that_would_help_is_named(self) -> None:
        report = self.check("--target-env=vulkan1.1", "scalar", status=1)
        self.assertIn("note: it is accepted with --scalar-block-layout\n", report)
        self.check("--target-env=vulkan1.1", "--scalar-block-layout", "scalar")

    def test_a_module_that_is_too_new_says_what_to_do(self) -> None:
        self.put("new", BINARIES["valid"] + struct.pack("=I", 1 << 16 | 0xFFF0))
        self.assertRegex(self.check("--stats", "new", status=4), "too new.*choose-toolchain")

    def test_words_of_any_length_get_a_verdict(self) -> None:
        whole = BINARIES["twice"]
        for size in range(4, len(whole), 4):
            self.put(f"cut/{size}.spv", whole[:size])
        count = len(whole) // 4 - 1
        self.assertIn(f"{count} files, {count} failed", self.check("cut", status=1))


class AnyBuild(ValidatorTest):
    def test_version_names_the_headers_and_the_validator(self) -> None:
        self.assertRegex(VERSION, r"\nheaders: SPIR-V 1\.\d+ revision \d+.*\nvalidator: native")

    @posix_only
    def test_no_cxx_runtime_is_loaded_at_start(self) -> None:
        self.assertNotRegex(LIBRARIES, r"stdc\+\+|SPIRV")

    def test_a_plain_check_still_measures_and_warns(self) -> None:
        size = len(BINARIES["valid"])
        self.put("swapped", struct.pack(f">{size // 4}I",
                                        *struct.unpack(f"<{size // 4}I", BINARIES["valid"])))
        for name in ["valid", "swapped"]:
            self.assertIn(f"{size} -> {size} bytes", self.check(name))
            self.assertIn("has 26 instructions", self.check(name, "--max-instructions=9", status=1))
        self.assertIn("--fast-math has no effect", self.check("valid", "--fast-math"))
        self.assertIn("note: --verify", self.check("valid", "--verify"))

    def test_the_flag_is_never_ignored(self) -> None:
        self.assertIn("expected auto", self.run_program("--validator=ours", status=2).errors)
        self.assertIn("--validator has no effect without validation",
                      self.check("--validator=native", "--skip-validation", "valid"))


@unittest.skipUnless(HAS_TOOLS, "this build has no SPIRV-Tools")
class WithTools(ValidatorTest):
    def test_spirv_tools_words_each_error_unless_it_is_left_out(self) -> None:
        for name in ["invalid", "bad-rare", "scalar"]:
            flags = ["--target-env=vulkan1.1"] * (name == "scalar")
            reports = {self.check(*choice, *flags, name, status=1).rpartition("1 file")[0]
                       for choice in [[], ["--validator=spirv-tools"], ["--validator=both"]]}
            self.assertEqual(len(reports), 1, reports)

    def test_spirv_tools_decides_what_is_undecided(self) -> None:
        for choice in ["auto", "spirv-tools", "both"]:
            self.check("--validator=" + choice, "-Werror", "valid", "rare")
            self.check("--validator=" + choice, "-Werror", "-O", "valid", "rare")

    @unittest.skipUnless("NEEDED" in LIBRARIES, "a static program holds SPIRV-Tools")
    def test_only_a_run_that_needs_it_misses_it(self) -> None:
        self.program = shutil.copy(BUILD / "spirv-hone", self.folder)
        self.run_program("-O", "valid", "-o", "out")
        self.check("--validator=native", "invalid", status=1)
        for words in [["rare"], ["-S", "valid"], ["--validator=spirv-tools", "valid"]]:
            self.assertIn("needs SPIRV-Tools, which cannot be loaded (libhone-spirv-tools",
                          self.run_program(*words, "-o", "out", status=1).errors)


@unittest.skipIf(HAS_TOOLS, "this build has SPIRV-Tools")
class WithoutTools(ValidatorTest):
    def test_an_undecided_module_passes_with_a_warning(self) -> None:
        self.assertIn("warning: the module is not fully validated", self.check("rare"))
        self.assertEqual(self.check("twice", status=1).count("error: invalid module"), 2)
        self.run_program("-O", "--verify", "valid", "-o", "out")

    def test_what_needs_it_is_refused_by_name(self) -> None:
        for flag in ["-S", "--print-all", "--print-changed", "--validator=spirv-tools",
                     "--validator=both"]:
            self.assertIn(flag + " needs SPIRV-Tools", self.run_program(flag, status=2).errors)
        self.put("text", SHADER.encode())
        self.assertRegex(self.check("text", status=1), "assembly text needs .*SPIRV_TOOLS=no")
