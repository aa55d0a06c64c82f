"""What a host program sees of a module, read from its words with no help from either tool."""

import struct
from collections import defaultdict

OP_ENTRY_POINT, OP_TYPE_IMAGE, OP_TYPE_ARRAY, OP_TYPE_STRUCT, OP_TYPE_POINTER = 15, 25, 28, 30, 32
OP_CONSTANT, OP_FUNCTION, OP_VARIABLE, OP_DECORATE, OP_MEMBER_DECORATE = 43, 54, 59, 71, 72
TYPES = range(19, 34)
SCALAR_SPEC_CONSTANTS = (48, 49, 50)
# Those whose operands name other types, from the first operand to the last that does.
TYPE_OPERANDS = {23: 1, 24: 1, OP_TYPE_IMAGE: 1, 27: 1, OP_TYPE_ARRAY: 1, 29: 1}
# Load, copy memory, both access chains, store, call, copy object, texel pointer, array length.
POINTER_USERS = {61: slice(2, 3), 63: slice(0, 2), 65: slice(2, 3), 66: slice(2, 3),
                 62: slice(0, 2), 57: slice(3, None), 83: slice(2, 3), 60: slice(2, 3),
                 68: slice(2, 3)}
SPEC_ID, BUILT_IN, LOCATION, COMPONENT, BINDING, DESCRIPTOR_SET, OFFSET = 1, 11, 30, 31, 33, 34, 35
INPUT, OUTPUT = 1, 3


def instructions(module):
    words = struct.unpack(f"<{len(module) // 4}I", module)
    at = 5
    while at < len(words):
        count = words[at] >> 16
        yield words[at] & 0xFFFF, words[at + 1:at + count]
        at += count


def after_string(operands):
    return next(operands[at + 1:] for at, word in enumerate(operands) if word >> 24 == 0)


class Module:
    def __init__(self, module):
        self.types, self.constants, self.variables, self.spec_constants = {}, {}, {}, {}
        self.decorations, self.offsets = defaultdict(dict), defaultdict(dict)
        self.listed, self.used = set(), set()
        for op, operands in instructions(module):
            self.take(op, operands)

    def take(self, op, operands):
        if op == OP_ENTRY_POINT:
            self.listed.update(after_string(operands[2:]))
        elif op == OP_DECORATE:
            self.decorations[operands[0]][operands[1]] = operands[2:]
        elif op == OP_MEMBER_DECORATE and operands[2] == OFFSET:
            self.offsets[operands[0]][operands[1]] = operands[3]
        elif op in TYPES:
            self.types[operands[0]] = (op, operands[1:])
        elif op == OP_CONSTANT:
            self.constants[operands[1]] = operands[2]
        elif op in SCALAR_SPEC_CONSTANTS:
            self.spec_constants[operands[1]] = (op, operands[2:])
        elif op == OP_VARIABLE:
            self.variables[operands[1]] = operands[0]
        elif op in POINTER_USERS:
            self.used.update(operands[POINTER_USERS[op]])

    def shape(self, type_id):
        """A type without its ids. The tools fold specialized lengths unequally, so only the
        lengths of outermost arrays count: see `variable_shape`."""
        op, operands = self.types.get(type_id, (0, ()))
        if op == OP_TYPE_STRUCT:
            return tuple((self.offsets[type_id].get(at), self.shape(member))
                         for at, member in enumerate(operands))
        if op == OP_TYPE_ARRAY:
            return "array", self.shape(operands[0])
        if op in TYPE_OPERANDS:
            return op, self.shape(operands[0]), operands[1:]
        return (op,) if op == OP_TYPE_POINTER else (op, operands)

    def variable_shape(self, variable):
        storage_class, pointee = self.types[self.variables[variable]][1]
        op, operands = self.types.get(pointee, (0, ()))
        length = self.constants.get(operands[1]) if op == OP_TYPE_ARRAY else None
        return storage_class, length, self.shape(pointee)

    def place(self, variable, storage_class, with_unused):
        found = self.decorations[variable]
        if BINDING in found and (with_unused or variable in self.used):
            return "binding", found.get(DESCRIPTOR_SET), found[BINDING]
        if storage_class in (INPUT, OUTPUT) and variable in self.listed:
            return "location", found.get(LOCATION), found.get(COMPONENT), found.get(BUILT_IN)
        return None


def interface(words, with_unused=False):
    """The bindings, the listed inputs and outputs, and the specialization constants."""
    module = Module(words)
    facts = set()
    for variable in module.variables:
        shape = module.variable_shape(variable)
        place = module.place(variable, shape[0], with_unused)
        if place:
            facts.add((*place, shape))
    for constant, default in module.spec_constants.items():
        if SPEC_ID in module.decorations[constant]:
            facts.add(("constant", module.decorations[constant][SPEC_ID], default))
    return facts


def lacking(module, other):
    """What the host must know for `module` that `other` does not even declare."""
    return interface(module) - interface(other, with_unused=True)
