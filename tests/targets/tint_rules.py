"""What Tint's SPIR-V reader refuses in a module that is valid for Vulkan 1.1.

Tint is not run. The rules were read from its source (Dawn 1e975e28), and are checked on the text
of `spirv-dis --raw-id`, so that they share nothing with --check-target. The checks that WGSL makes
afterwards, such as uniformity, are not here."""

import re
from collections import defaultdict
from typing import Iterator, NamedTuple


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


EXTENSIONS = names("""SPV_KHR_storage_buffer_storage_class SPV_KHR_non_semantic_info
    SPV_KHR_16bit_storage SPV_KHR_terminate_invocation SPV_KHR_vulkan_memory_model""")
CAPABILITIES = names("""Shader Matrix Geometry Float16 ClipDistance DerivativeControl Image1D
    Sampled1D SampledCubeArray ImageQuery InputAttachment SampleRateShading
    StorageImageExtendedFormats StorageBuffer16BitAccess UniformAndStorageBuffer16BitAccess
    StorageInputOutput16 StoragePushConstant16 VulkanMemoryModel VulkanMemoryModelDeviceScope
    GroupNonUniform GroupNonUniformVote GroupNonUniformArithmetic GroupNonUniformBallot
    GroupNonUniformShuffle GroupNonUniformShuffleRelative GroupNonUniformQuad""")
STAGES = names("Vertex Fragment GLCompute")
MODES = names("LocalSize DepthReplacing OriginUpperLeft")
STORAGE_CLASSES = names("""Input Output Function Private Workgroup Uniform UniformConstant
    StorageBuffer PushConstant""")
BUILT_INS = names("""Position PointSize ClipDistance CullDistance VertexIndex InstanceIndex
    FragCoord FragDepth FrontFacing SampleId SampleMask PrimitiveId NumWorkgroups WorkgroupId
    GlobalInvocationId LocalInvocationId LocalInvocationIndex WorkgroupSize SubgroupId SubgroupSize
    NumSubgroups SubgroupLocalInvocationId""")
COMMON_DECORATIONS = names("""RelaxedPrecision NonReadable NonWritable Coherent Restrict BuiltIn
    Invariant Location NoPerspective Flat Centroid Sample""")
VARIABLE_DECORATIONS = COMMON_DECORATIONS | names("DescriptorSet Binding Index")
MEMBER_DECORATIONS = COMMON_DECORATIONS | names("Offset RowMajor ColMajor MatrixStride")
TYPE_DECORATIONS = names("Block BufferBlock ArrayStride")
SPEC_OPERATIONS = re.compile(
    r"Bitwise\w+|Logical\w+|Shift\w+|I(Not)?Equal|[SU](Less|Greater)Than(Equal)?|Not|FConvert"
    r"|SNegate|I(Add|Sub|Mul)|[SU](Div|Mod)|SRem|CompositeExtract|Select")
OPERATIONS = re.compile(
    r"Nop|Undef|Label|Line|NoLine|Function(Parameter|Call|End)?|ExtInst|Variable|Load|Store|Phi"
    r"|Branch(Conditional)?|Switch|(Loop|Selection)Merge|Return(Value)?|Unreachable|Kill"
    r"|TerminateInvocation|Copy(Object|Memory)|(InBounds)?AccessChain|ArrayLength|Select|Bitcast"
    r"|Convert(FTo[SU]|[SU]ToF)|FConvert|QuantizeToF16|Composite(Insert|Construct|Extract)"
    r"|Vector((Insert|Extract)Dynamic|Shuffle)|[FI](Add|Sub|Mul)|[FSU](Div|Mod)|[FS](Rem|Negate)"
    r"|(Vector|Matrix)Times\w+|Dot|OuterProduct|Transpose|F(Ord|Unord)\w+|I(Not)?Equal|All|Any|Not"
    r"|[SU](Less|Greater)Than(Equal)?|Logical\w+|Shift\w+|Bitwise\w+|Bit(Count|Reverse|Field\w+)"
    r"|(DPdx|DPdy|Fwidth)(Fine|Coarse)?|ControlBarrier|SampledImage|Image(Fetch|Read|Write)?"
    r"|Atomic(Load|Store|(Compare)?Exchange|I(Add|Sub|Increment|Decrement)|And|Or|Xor|[SU]M..)"
    r"|Image(Dref)?Gather|ImageQuery(Levels|Samples|Size|SizeLod)"
    r"|ImageSample(Proj)?(Dref)?..plicitLod"
    r"|GroupNonUniform(Elect|All|Any|Ballot|Broadcast(First)?|Quad(Broadcast|Swap)|Shuffle\w*"
    r"|[SUF]M(in|ax)|[IF](Add|Mul)|Bitwise\w+)")
UNKNOWN_GLSL = re.compile(r"IMix|InterpolateAt\w+|\w+ackDouble2x32")
WIDTHS = {"TypeInt": names("32"), "TypeFloat": names("16 32")}
WORKGROUP_SCOPE = "2"
ACQUIRE_RELEASE = 0x8
WGSL_MEMORY = 0x40 | 0x100 | 0x800


class Inst(NamedTuple):
    result: str
    op: str
    args: list[str]


Definitions = dict[str, Inst]


def parse(assembly: str) -> list[Inst]:
    assembly = re.sub(r'"(?:[^"\\]|\\.)*"', lambda text: re.sub(r'[\s"]', "", text[0]), assembly)
    return [Inst(result, op, args.split()) for result, op, args
            in re.findall(r"^ *(?:(%\d+) = )?Op(\w+)(.*)$", assembly, re.M)]


def declaration_refusals(inst: Inst, definitions: Definitions) -> Iterator[str]:
    for op, index, allowed in (("Extension", 0, EXTENSIONS), ("Capability", 0, CAPABILITIES),
                               ("EntryPoint", 0, STAGES), ("ExecutionMode", 1, MODES),
                               ("TypePointer", 0, STORAGE_CLASSES),
                               ("MemberDecorate", 2, MEMBER_DECORATIONS)):
        if inst.op == op and inst.args[index] not in allowed:
            yield f"Op{op} {inst.args[index]}"
    if inst.op == "ExtInstImport" and not re.match(r"GLSL.std.450$|NonSemantic\.", inst.args[0]):
        yield f"the instruction set {inst.args[0]}"
    if inst.op.endswith("Decorate") and inst.args[-2] == "BuiltIn":
        if inst.args[-1] not in BUILT_INS:
            yield f"the built-in {inst.args[-1]}"
    if inst.op == "Decorate":
        target = definitions[inst.args[0]].op
        if (target == "Variable" and inst.args[1] not in VARIABLE_DECORATIONS
                or target.startswith("Type") and inst.args[1] not in TYPE_DECORATIONS):
            yield f"{inst.args[1]} on Op{target}"


def type_refusals(inst: Inst, definitions: Definitions) -> Iterator[str]:
    if inst.op in WIDTHS and inst.args[0] not in WIDTHS[inst.op]:
        yield f"Op{inst.op} {inst.args[0]}"
    if inst.op == "TypeStruct" and not inst.args:
        yield "an empty struct"
    if inst.op == "TypeArray" and definitions[inst.args[1]].op != "Constant":
        yield "a specialized array length"
    if inst.op == "TypeArray" and re.match("TypeImage|TypeSample", definitions[inst.args[0]].op):
        yield "an array of handles"
    if inst.op == "TypeImage":
        _, dim, _, arrayed, multisampled, sampled, image_format = inst.args[:7]
        if dim in ("Rect", "Buffer") or arrayed == multisampled == "1" or sampled == "0":
            yield "the image type " + " ".join(inst.args[1:])
        if sampled == "2" and image_format == "Unknown" and dim != "SubpassData":
            yield "a storage image with no format"
    if inst.op == "TypeSampledImage" and definitions[inst.args[0]].args[4] == "1":
        yield "a sampled image that is multisampled"


def constant_refusals(inst: Inst, definitions: Definitions) -> Iterator[str]:
    if inst.op == "SpecConstantOp" and (not SPEC_OPERATIONS.fullmatch(inst.args[1])
                                        or definitions[inst.args[0]].op == "TypeVector"):
        yield f"OpSpecConstantOp {inst.args[1]}"
    if inst.op == "Constant" and inst.args[1].endswith("p+128"):
        yield "a NaN or infinite constant"


def operation_refusals(inst: Inst, definitions: Definitions) -> Iterator[str]:
    def value(name: str) -> str:
        constant = definitions[name]
        return {"Constant": constant.args[-1], "ConstantNull": "0"}.get(constant.op, "-1")

    if not OPERATIONS.fullmatch(inst.op):
        yield f"Op{inst.op}"
    if inst.op == "ExtInst" and UNKNOWN_GLSL.fullmatch(inst.args[2]):
        yield inst.args[2]
    if inst.op == "ControlBarrier":
        execution, memory, semantics = map(value, inst.args)
        if ({execution, memory} != {WORKGROUP_SCOPE}
                or int(semantics) & ~WGSL_MEMORY != ACQUIRE_RELEASE):
            yield "a barrier of another scope or order"
    if inst.op.endswith("Gather") and inst.args[4:5] not in ([], ["None"], ["ConstOffset"]):
        yield f"a gather with {inst.args[4]}"
    if inst.op == "ImageWrite" and inst.args[3:4] not in ([], ["None"]):
        yield f"a write with {inst.args[3]}"
    if inst.op.endswith("DrefExplicitLod") and value(inst.args[5]) not in ("0", "-0"):
        yield "a depth comparison at a level other than 0"


class Flow:
    def __init__(self, body: list[Inst]) -> None:
        self.successors: dict[str, list[str]] = defaultdict(list)
        self.merges: dict[str, Inst] = {}
        self.terminators: dict[str, str] = {}
        block = ""
        for inst in body:
            if inst.op == "Label":
                block = inst.result
            elif inst.op.endswith("Merge"):
                self.merges[block] = inst
            elif inst.op in ("Branch", "BranchConditional", "Switch"):
                targets = inst.args if inst.op == "Branch" else inst.args[1:]
                self.successors[block] = [name for name in targets if name.startswith("%")]
            if inst.op != "FunctionEnd":
                self.terminators[block] = inst.op

    def reach(self, start: str, stops: set[str]) -> set[str]:
        """The blocks that `start` leads to. The search does not go on past any of `stops`."""
        seen, pending = {start}, [start]
        while pending:
            for block in set(self.successors[pending.pop()]) - seen:
                seen.add(block)
                if block not in stops:
                    pending.append(block)
        return seen

    def refusals(self) -> Iterator[str]:
        for header, merge in self.merges.items():
            exits = {merge.args[0], header}
            if self.terminators[header] == "Switch":
                cases = set(self.successors[header]) - exits
                for case in cases:
                    if self.reach(case, exits | cases) & cases - {case} - self.loop_exits():
                        yield "fallthrough"
            if merge.op == "LoopMerge":
                inside = self.reach(header, exits)
                returns = any(re.match("Return|Kill|Terminate", self.terminators[block])
                              for block in inside)
                if merge.args[0] not in inside and not returns:
                    yield "a loop with no exit"

    def loop_exits(self) -> set[str]:
        return {block for merge in self.merges.values() if merge.op == "LoopMerge"
                for block in merge.args[:2]}


def refusals(assembly: str) -> Iterator[str]:
    insts = parse(assembly)
    definitions = {inst.result: inst for inst in insts}
    start = next((at for at, inst in enumerate(insts) if inst.op == "Function"), len(insts))
    for inst in insts[:start]:
        yield from declaration_refusals(inst, definitions)
        yield from type_refusals(inst, definitions)
        yield from constant_refusals(inst, definitions)
    for inst in insts[start:]:
        yield from operation_refusals(inst, definitions)
    yield from Flow(insts[start:]).refusals()
