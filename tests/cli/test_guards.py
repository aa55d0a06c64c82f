"""What keeps a run from doing harm in silence: warnings, verdicts, and care for inputs."""

import unittest

from harness import BUILD, SHADER, ProgramTest

ENDLESS = SHADER.replace("OpStore %out %sum\nOpReturn", """OpBranch %head
%head = OpLabel
OpLoopMerge %exit %head None
OpBranch %head
%exit = OpLabel
OpStore %out %sum
OpReturn""")

PINNED = """\
; Version: 1.0
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %out
OpExecutionMode %main OriginUpperLeft
OpDecorate %out Location 0
OpDecorate %open SpecId 4
OpDecorate %Push Block
OpMemberDecorate %Push 0 Offset 8
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%twelve = OpConstant %uint 12
%open = OpSpecConstant %uint 1
%Push = OpTypeStruct %uint
%to_Push = OpTypePointer PushConstant %Push
%to_pushed = OpTypePointer PushConstant %uint
%to_out = OpTypePointer Output %uint
%push = OpVariable %to_Push PushConstant
%out = OpVariable %to_out Output
%main = OpFunction %void None %fn
%entry = OpLabel
%at = OpAccessChain %to_pushed %push %zero
%pushed = OpLoad %uint %at
%product = OpIMul %uint %pushed %open
OpStore %out %product
OpReturn
OpFunctionEnd
"""

LOCAL_ARRAY = SHADER.replace("%in = OpVariable", """%uint = OpTypeInt 32 0
%two = OpConstant %uint 2
%eight = OpConstant %uint 8
%Array = OpTypeArray %float %eight
%to_Array = OpTypePointer Function %Array
%to_float = OpTypePointer Function %float
%in = OpVariable""").replace("%x = OpLoad %float %in", """%local = OpVariable %to_Array Function
%at = OpAccessChain %to_float %local %two
%given = OpLoad %float %in
OpStore %at %given
%x = OpLoad %float %at""")


class Warnings(ProgramTest):
    def test_a_flag_without_effect_warns_and_under_werror_fails(self):
        self.put("a.spvasm", SHADER)
        for flag in ("--verify-seed=3", "--verify-trials=2", "--verify-tolerance=0.1"):
            with self.subTest(flag):
                done = self.run_program("-O", flag, "a.spvasm", "-o", "-")
                self.assertRegex(done.errors, "warning: .* has no effect without --verify")
                self.run_program("-O", flag, "-Werror", "a.spvasm", "-o", "out.spv", status=1)
                self.assertEqual(self.files(), ["a.spvasm"])
                self.run_program("-O", flag, "--verify", "-Werror", "a.spvasm", "-o", "-")

    def test_an_inconclusive_verdict_fails_only_under_werror(self):
        self.put("a.spvasm", ENDLESS)
        words = ("-O", "--verify", "--verify-trials=1", "a.spvasm")
        self.assertIn("inconclusive", self.run_program(*words, "-o", "-").errors)
        self.run_program(*words, "-Werror", "-o", "out.spv", status=1)
        self.assertEqual(self.files(), ["a.spvasm"])

    def test_a_verdict_says_what_ran(self):
        self.put("a.spvasm", SHADER)
        done = self.run_program("-O", "--verify", "a.spvasm", "-o", "-")
        self.assertIn("1 of 1 blocks and 1 of 1 stores", done.errors)

    def test_constants_and_push_constants_can_be_pinned(self):
        self.put("a.spvasm", PINNED)
        self.put("b.spvasm", PINNED.replace("OpStore %out %product", "OpStore %out %twelve"))
        pair = ("--compare", "a.spvasm", "b.spvasm", "--verify-constants=4:3")
        self.run_program(*pair, "--verify-push-constants=8:4")
        self.run_program(*pair, "--verify-push-constants=8:5", status=1)
        self.run_program(*pair, status=1)

    def test_scalar_replacement_obeys_its_limit(self):
        for limit, stays in ((7, True), (8, False), (0, False)):
            self.put("a.spv", self.module(f"--scalar-replacement={limit}", text=LOCAL_ARRAY))
            self.assertEqual("OpAccessChain" in self.listing("a.spv"), stays, limit)


class Inputs(ProgramTest):
    def assert_spares(self, name, *words, program=None):
        before = self.get(name)
        done = self.run_program(*words, status=2, program=program)
        self.assertIn(name, done.errors)
        self.assertEqual(self.get(name), before)

    def test_reflection_overwrites_no_input(self):
        self.put("a.spv", self.module())
        (self.folder / "link.spv").symlink_to("a.spv")
        self.assert_spares("a.spv", "a.spv", "--reflect", "a.spv", "-o", "out.spv")
        self.assert_spares("a.spv", "a.spv", "--reflect", "link.spv", "-o", "out.spv")

    @unittest.skipUnless((BUILD / "glslang-hone").exists(), "built without glslang")
    def test_the_driver_overwrites_no_source(self):
        self.put("a.comp", "#version 450\nvoid main() {}\n")
        self.assert_spares("a.comp", "a.comp", "-o", "a.comp", program="glslang-hone")
        self.assert_spares("a.comp", "a.comp", "--depfile", "a.comp", program="glslang-hone")

    def test_a_batch_in_place_changes_a_linked_file_once(self):
        flag = "--set-spec-const-default-value=4:9"
        self.put("tree/a.spv", self.module(text=PINNED))
        (self.folder / "tree/b.spv").symlink_to("a.spv")
        done = self.run_program(flag, "tree", "--out-dir", "tree")
        self.assertIn("1 file", done.errors + done.stdout.decode())
        self.assertEqual(self.get("tree/b.spv"), self.module(flag, text=PINNED))
