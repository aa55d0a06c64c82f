"""Modules that only a recent SPIRV-Tools can assemble. Every run validates its output."""

import subprocess

from harness import ProgramTest

GRAPH = """\
OpCapability Shader
OpCapability TensorsARM
OpCapability GraphARM
OpExtension "SPV_ARM_tensors"
OpExtension "SPV_ARM_graph"
OpMemoryModel Logical GLSL450
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%extents = OpTypeArray %uint %one
%shape = OpConstantComposite %extents %one
%tensor = OpTypeTensorARM %uint %one %shape
%pointer = OpTypePointer UniformConstant %tensor
%signature = OpTypeGraphARM 1 %tensor %tensor
%in = OpVariable %pointer UniformConstant
%out = OpVariable %pointer UniformConstant
OpGraphEntryPointARM %graph "main" %in %out
%graph = OpGraphARM %signature
%value = OpGraphInputARM %tensor %zero
OpGraphSetOutputARM %value %zero
OpGraphEndARM
"""

COMPUTED_OFFSET = """\
OpCapability Shader
OpCapability DescriptorHeapEXT
OpExtension "SPV_EXT_descriptor_heap"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpMemberDecorateIdEXT %Heap 0 OffsetIdEXT %offset
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%eight = OpConstant %uint 8
%offset = OpSpecConstantOp %uint IAdd %eight %eight
%sampler = OpTypeSampler
%Heap = OpTypeStruct %sampler
%main = OpFunction %void None %fn
%entry = OpLabel
OpReturn
OpFunctionEnd
"""

LONG_VECTORS = """\
OpCapability Shader
OpCapability LongVectorEXT
OpExtension "SPV_EXT_long_vector"
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%length = OpSpecConstant %uint 5
%bools = OpTypeVectorIdEXT %bool %length
%uints = OpTypeVectorIdEXT %uint %length
%floats = OpTypeVectorIdEXT %float %length
%Sum = OpTypeStruct %uints %uints
%Parts = OpTypeStruct %floats %floats
%u = OpUndef %uints
%f = OpUndef %floats
%main = OpFunction %void None %fn
%entry = OpLabel
%count = OpBitCount %uints %u
%sum = OpIAddCarry %Sum %u %u
%is_nan = OpIsNan %bools %f
%parts = OpExtInst %Parts %glsl ModfStruct %f
OpReturn
OpFunctionEnd
"""


class NewerModules(ProgramTest):
    def before_and_after(self, text, *flags):
        self.put("in.spvasm", text)
        assembly = subprocess.run(["spirv-as", "in.spvasm"], cwd=self.folder, capture_output=True)
        if assembly.returncode:
            self.skipTest("this SPIRV-Tools lacks the extension")
        self.run_program(*flags, "in.spvasm", "-o", "out.spv")
        return [self.listing(name).partition("OpCapability")[2]
                for name in ("in.spvasm", "out.spv")]

    def test_a_graph_comes_after_its_entry_point_and_is_kept(self):
        self.assertEqual(*self.before_and_after(GRAPH, "-O"))

    def test_a_folded_offset_comes_before_its_struct(self):
        _, after = self.before_and_after(COMPUTED_OFFSET, "--fold-spec-const-op-composite")
        self.assertRegex(after, r"(?s)OpConstant %uint 16.*OpTypeStruct")

    def test_vectors_of_open_length_are_not_expanded(self):
        self.assertEqual(*self.before_and_after(
            LONG_VECTORS, "--polyfill-builtins", "--expand-extended-arithmetic",
            "--expand-float-tests", "--expand-modf-frexp"))
