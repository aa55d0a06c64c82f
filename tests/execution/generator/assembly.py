"""Random SPIR-V, with structured control flow and phis of shapes that glslang never writes.

A few words of state pass through every block, as SSA values. Each loop adds its counter to them.
"""

import struct
from dataclasses import dataclass, field, replace
from random import Random
from typing import Callable, Optional

from runners import Job, Kind, Resource

from .program import Program

State = list[str]
WORDS, INVOCATIONS, CONSTANTS, MOST_DEPTH = 3, 4, 8, 3
HEAD = f"""OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %index
OpExecutionMode %main LocalSize {INVOCATIONS} 1 1
OpDecorate %index BuiltIn LocalInvocationIndex
OpDecorate %array ArrayStride 4 OpDecorate %Words Block OpMemberDecorate %Words 0 Offset 0
OpDecorate %buffer DescriptorSet 0 OpDecorate %buffer Binding 0
%void = OpTypeVoid %bool = OpTypeBool %uint = OpTypeInt 32 0 %action = OpTypeFunction %void
%formula = OpTypeFunction %uint{" %uint" * WORDS}
%array = OpTypeRuntimeArray %uint %Words = OpTypeStruct %array
%to_Words = OpTypePointer StorageBuffer %Words %to_word = OpTypePointer StorageBuffer %uint
%to_input = OpTypePointer Input %uint %to_local = OpTypePointer Function %uint
%true = OpConstantTrue %bool %false = OpConstantFalse %bool %nothing = OpUndef %uint
{" ".join(f"%c{value} = OpConstant %uint {value}" for value in range(CONSTANTS))}
%index = OpVariable %to_input Input %buffer = OpVariable %to_Words StorageBuffer
"""


@dataclass
class Block:
    label: str
    incoming: dict[str, State] = field(default_factory=dict)
    phis: dict[int, str] = field(default_factory=dict)  # by the place in the state
    lines: list[str] = field(default_factory=list)

    def text(self) -> list[str]:
        phis = [f"{result} = OpPhi %uint "
                + " ".join(f"{state[place]} {source}" for source, state in self.incoming.items())
                for place, result in self.phis.items()]
        return [f"{self.label} = OpLabel", *phis, *self.lines]


@dataclass(frozen=True)
class Exits:
    """Where a branch may go without a merge of its own."""
    depth: int = 0
    loop_merge: Optional[Block] = None
    loop_continue: Optional[Block] = None
    selection_merge: Optional[Block] = None
    can_return: bool = True

    def targets(self) -> list[Block]:
        return [block for block in (self.loop_merge, self.loop_continue, self.selection_merge)
                if block]


class _Function:
    """`state` is None between the end of one block and the start of the next."""

    def __init__(self, random: Random, name: str, callees: list[str], joins_early: bool) -> None:
        self.random, self.name, self.callees = random, name, callees
        self.joins_early = joins_early
        self.ids = 0
        self.blocks = [self.new_block()]
        self.state: Optional[State] = [f"{name}_p{place}" for place in range(WORDS)]
        self.local = self.emit("OpVariable %to_local Function %c1")
        self.slot = self.own_word(WORDS)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def new_id(self) -> str:
        self.ids += 1
        return f"{self.name}_{self.ids}"

    def new_block(self) -> Block:
        return Block(self.new_id())

    def add(self, line: str) -> None:
        self.blocks[-1].lines.append(line)

    def emit(self, instruction: str) -> str:
        self.add(f"{(result := self.new_id())} = {instruction}")
        return result

    def own_word(self, place: int) -> str:
        first = self.emit(f"OpIMul %uint {self.emit('OpLoad %uint %index')} %c{WORDS + 1}")
        index = self.emit(f"OpIAdd %uint {first} %c{place}")
        return self.emit(f"OpAccessChain %to_word %buffer %c0 {index}")

    def operand(self) -> str:
        assert self.state
        constant = f"%c{self.random.randrange(CONSTANTS)}"
        return constant if self.chance(0.25) else self.random.choice(self.state)

    def condition(self) -> str:
        if self.chance(0.12):
            return self.random.choice(("%true", "%false"))
        bits = self.emit(f"OpBitwiseAnd %uint {self.operand()} %c{self.random.randint(1, 3)}")
        return self.emit(f"Op{self.random.choice(('IEqual', 'INotEqual'))} %bool {bits} %c0")

    def end(self, terminator: str, *targets: Block) -> None:
        assert self.state
        self.add(terminator)
        for target in targets:
            target.incoming[self.blocks[-1].label] = list(self.state)
        self.state = None

    def branch(self, target: Block) -> None:
        if self.state:
            self.end(f"OpBranch {target.label}", target)

    def fork(self, condition: str, if_true: Block, if_false: Block) -> None:
        self.end(f"OpBranchConditional {condition} {if_true.label} {if_false.label}",
                 if_true, if_false)

    def enter(self, block: Block, size: int, is_header: bool = False) -> None:
        """Leaves no state if nothing leads here. Some phis have nothing to choose between."""
        self.blocks.append(block)
        states = list(block.incoming.values())
        if not states:
            return self.add("OpUnreachable")
        block.phis = {place: self.new_id() for place in range(size)
                      if is_header or len({state[place] for state in states}) > 1
                      or self.chance(0.15)}
        self.state = [block.phis.get(place, states[0][place]) for place in range(size)]

    def compute(self, exits: Exits) -> None:
        assert self.state
        operation = self.random.choice(("IAdd", "IAdd", "ISub", "IMul", "BitwiseXor"))
        place, choice = self.random.randrange(WORDS), self.random.random()
        pointer = self.random.choice((self.local, self.slot))
        if choice < 0.15:
            self.state[:WORDS] = self.random.sample(self.state[:WORDS], WORDS)
        elif choice < 0.25:
            self.state[place] = self.operand()
        elif choice < 0.4:
            loaded = self.emit(f"OpLoad %uint {pointer}")
            self.add(f"OpStore {pointer} {self.operand()}")
            self.state[place] = self.emit(f"OpIAdd %uint {loaded} {self.state[place]}")
        elif choice < 0.5 and self.callees and exits.depth < MOST_DEPTH:
            arguments = " ".join(self.operand() for _ in range(WORDS))
            self.state[place] = self.emit(
                f"OpFunctionCall %uint {self.random.choice(self.callees)} {arguments}")
        else:
            self.state[place] = self.emit(
                f"Op{operation} %uint {self.state[place]} {self.operand()}")

    def leave(self) -> None:
        assert self.state
        if self.name != "%main":
            mixed = self.emit(f"OpIAdd %uint {self.state[0]} {self.state[1]}")
            return self.end(f"OpReturnValue {self.random.choice((mixed, self.state[2]))}")
        for place in range(WORDS):
            self.add(f"OpStore {self.own_word(place)} {self.state[place]}")
        self.end("OpReturn")

    def jump(self, exits: Exits) -> None:
        assert self.state
        if not exits.targets() or self.chance(0.2):
            return self.leave() if exits.can_return and exits.depth else None
        target, size = self.random.choice(exits.targets()), len(self.state)
        if self.chance(0.3):
            return self.branch(target)
        stay = self.new_block()
        self.fork(self.condition(), *self.random.sample((target, stay), 2))
        self.enter(stay, size)

    def sequence(self, exits: Exits) -> None:
        for _ in range(self.random.randint(0, 3) if exits.depth else self.random.randint(3, 7)):
            if not self.state:
                return
            nests = exits.depth < MOST_DEPTH
            steps: list[Callable[[Exits], None]] = [
                self.compute, self.jump, self.selection, self.switch, self.loop]
            self.random.choices(steps, (5, 1.5, 2 * nests, nests, 1.5 * nests))[0](exits)

    def selection(self, exits: Exits) -> None:
        assert self.state
        size, merge, condition = len(self.state), self.new_block(), self.condition()
        first, second = self.new_block(), self.new_block()
        outer = [block for block in (exits.loop_merge, exits.loop_continue) if block]
        join = self.new_block() if self.joins_early and self.chance(0.3) else merge
        other = self.random.choice((second, second, second, merge, join, first, *outer))
        self.add(f"OpSelectionMerge {merge.label} "
                 + self.random.choice(("None", "None", "Flatten", "DontFlatten")))
        self.fork(condition, *self.random.sample((first, other), 2))
        for arm in (first, second) if other is second else (first,):
            self.enter(arm, size)
            self.sequence(replace(exits, depth=exits.depth + 1, selection_merge=merge))
            self.branch(join)
        if join is not merge and join.incoming:
            self.enter(join, size)
            self.sequence(replace(exits, depth=exits.depth + 1, selection_merge=merge))
            self.branch(merge)
        self.enter(merge, size)

    def switch(self, exits: Exits) -> None:
        assert self.state
        size, merge = len(self.state), self.new_block()
        arms = [self.new_block() for _ in range(self.random.randint(0, 3))]
        targets = [arm for arm in arms for _ in range(self.random.randint(1, 2))]
        targets += [merge] * self.random.randint(0, 1)
        has_default_arm = self.chance(0.5)
        default = self.new_block() if has_default_arm else merge
        selector = self.emit(f"OpUMod %uint {self.operand()} %c7")
        values = self.random.sample(range(7), len(targets))
        self.add(f"OpSelectionMerge {merge.label} None")
        self.end(f"OpSwitch {selector} {default.label} " + " ".join(
            f"{value} {target.label}" for value, target in zip(values, targets)), default, *targets)
        arms += [default] * has_default_arm
        for arm, following in zip(arms, [*arms[1:], merge]):
            self.enter(arm, size)
            self.sequence(replace(exits, depth=exits.depth + 1, selection_merge=merge))
            self.branch(following if self.chance(0.4) else merge)
        self.enter(merge, size)

    def counter_test(self, trips: int, staying: Block, merge: Block, line: str = "") -> None:
        assert self.state
        stays = self.chance(0.5)
        condition = self.emit(f"Op{'ULessThan' if stays else 'UGreaterThanEqual'} %bool "
                              f"{self.state[-1]} %c{trips}")
        self.add(line)
        self.fork(condition, *((staying, merge) if stays else (merge, staying)))

    def loop(self, exits: Exits) -> None:
        assert self.state
        size, trips = len(self.state) + 1, self.random.randint(0, 3)
        header, body, latch, merge = (self.new_block() for _ in range(4))
        form = self.random.choice(("one block", "test first", "test first", "test last"))
        latch = header if form == "one block" else latch
        declaration = (f"OpLoopMerge {merge.label} {latch.label} "
                       + self.random.choice(("None", "Unroll", "DontUnroll")))
        self.state.append("%c0")
        self.branch(header)
        self.enter(header, size, is_header=True)
        inside = Exits(exits.depth + 1, merge, latch, None, exits.can_return)
        for _ in range(self.random.randint(0, 2)):
            self.compute(inside)
        if form != "one block":
            if form == "test first":
                self.counter_test(trips, body, merge, declaration)
            else:
                self.add(declaration)
                self.branch(body)
            self.enter(body, size)
            self.sequence(inside)
            self.branch(latch)
            self.enter_latch(latch, size, inside)
        self.state[-1] = self.emit(f"OpIAdd %uint {self.state[-1]} %c1")
        if form == "test first" or not latch.incoming and form == "test last":
            self.branch(header)
        else:
            self.counter_test(trips, header, merge, declaration * (form == "one block"))
        self.enter(merge, size - 1)

    def enter_latch(self, latch: Block, size: int, inside: Exits) -> None:
        if not latch.incoming:
            self.blocks.append(latch)
            self.state = ["%nothing"] * size
            return
        self.enter(latch, size)
        self.sequence(Exits(max(inside.depth, MOST_DEPTH - 1), can_return=False))

    def build(self) -> list[str]:
        if self.name == "%main":
            head = ["%main = OpFunction %void None %action"]
            self.state = [self.emit(f"OpLoad %uint {self.own_word(i)}") for i in range(WORDS)]
        else:
            head = [f"{self.name} = OpFunction %uint None %formula",
                    *(f"{self.name}_p{i} = OpFunctionParameter %uint" for i in range(WORDS))]
        self.sequence(Exits())
        if self.state:
            self.leave()
        return [*head, *(line for block in self.blocks for line in block.text() if line),
                "OpFunctionEnd"]


def generate_assembly(seed: int, joins_early: bool = False) -> Program:
    """With `joins_early`, the arms of an `if` may meet before its merge block."""
    random = Random(seed)
    names = [f"%f{number}" for number in range(random.randint(0, 2))] + ["%main"]
    lines = [line for number, name in enumerate(names)
             for line in _Function(random, name, names[:number], joins_early).build()]
    count = INVOCATIONS * (WORDS + 1)
    data = struct.pack(f"<{count}I", *(random.getrandbits(32) for _ in range(count)))
    return Program(HEAD + "\n".join(lines) + "\n", Job((Resource(Kind.STORAGE, data),)))
