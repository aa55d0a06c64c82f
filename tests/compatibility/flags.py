"""The flags of spirv-opt 2026.4, and how to try each."""

import re
import subprocess
from dataclasses import dataclass

WITHOUT_CONTRACT = """
    --before-hlsl-legalization --ccp --cfg-cleanup --code-sink --combine-access-chains
    --convert-local-access-chains --copy-propagate-arrays --eliminate-dead-branches
    --eliminate-dead-code-aggressive --eliminate-dead-const --eliminate-dead-functions
    --eliminate-dead-inserts --eliminate-dead-members --eliminate-dead-variables
    --eliminate-insert-extract --eliminate-local-multi-store
    --eliminate-local-single-block --eliminate-local-single-store
    --fix-func-call-param --fix-opextinst-opcodes --fix-storage-class --help
    --if-conversion --inline-entry-points-exhaustive --inline-entry-points-opaque
    --interpolate-fixup --legalize-hlsl --local-redundancy-elimination
    --loop-invariant-code-motion --loop-unroll --loop-unroll-partial --loop-unswitch
    --max-id-bound --merge-blocks --merge-return --preserve-bindings
    --preserve-interface --preserve-spec-constants --print-all --private-to-local
    --reduce-load-size --redundancy-elimination --relax-block-layout
    --relax-logical-pointer --relax-struct-store --remove-dont-inline
    --scalar-block-layout --scalar-replacement --simplify-instructions
    --skip-block-layout --skip-validation --ssa-rewrite --strength-reduction
    --target-env --time-report --unify-const --validate-after-all --vector-dce
    --version --workgroup-scalar-block-layout --wrap-opkill -O -Oconfig -Os -h""".split()
# For these, the interface of the result must be that of spirv-opt's.
WITH_CONTRACT = """
    --canonicalize-ids --compact-ids --convert-relaxed-to-half
    --convert-to-sampled-image --descriptor-array-scalar-replacement
    --descriptor-composite-scalar-replacement --descriptor-scalar-replacement
    --eliminate-dead-input-components --flatten-decorations
    --fold-spec-const-op-composite --freeze-spec-const --graphics-robust-access
    --legalize-multidim-array --modify-maximal-reconvergence --relax-float-ops
    --remove-duplicates --remove-unused-interface-variables
    --replace-desc-array-access-using-var-index --replace-invalid-opcode
    --resolve-binding-conflicts --set-spec-const-default-value
    --split-combined-image-sampler --spread-volatile-semantics --strip-debug
    --strip-nonsemantic --strip-reflect --struct-packing --switch-descriptorset
    --trim-capabilities --upgrade-memory-model""".split()
REFUSED = """
    --amd-ext-to-khr --convert-to-untyped --loop-fission --loop-fusion --loop-peeling
    --loop-peeling-threshold --workaround-1209""".split()
ARGUMENTS = {
    "--convert-to-sampled-image": ["=0:1 0:2"],
    "--loop-unroll-partial": ["=2", "=3"],
    "--max-id-bound": ["=5000000"],
    "--modify-maximal-reconvergence": ["=add", "=remove"],
    "--reduce-load-size": ["", "=1.1"],
    "--scalar-replacement": ["", "=0"],
    "--set-spec-const-default-value": ["100:7 101:2.5"],
    "--struct-packing": ["=Packed:std140"],
    "--switch-descriptorset": ["=0:5"],
    "--target-env": ["=spv1.6"],
}
# These have tests of their own, in tests/cli.
NOT_ABOUT_MODULES = {"-h", "--help", "--version", "-Oconfig"}
CHANGE_MEANING = {"--convert-relaxed-to-half", "--convert-to-sampled-image",
                  "--graphics-robust-access", "--replace-invalid-opcode",
                  "--set-spec-const-default-value", "--freeze-spec-const", "--struct-packing",
                  "--strip-nonsemantic", "--strip-reflect"}
# What these find depends on locals being values already.
AFTER_PROMOTION = {"--loop-invariant-code-motion", "--loop-unswitch", "--loop-unroll-partial",
                   "--loop-unroll", "--code-sink", "--if-conversion", "--reduce-load-size"}


@dataclass(frozen=True)
class Flag:
    name: str

    @property
    def has_contract(self):
        return self.name in WITH_CONTRACT

    def command_lines(self):
        if self.name in REFUSED or self.name in NOT_ABOUT_MODULES:
            return []
        lines = [[self.name + argument] if argument[:1] in ("", "=") else [self.name, argument]
                 for argument in ARGUMENTS.get(self.name, [""])]
        if self.name in AFTER_PROMOTION:
            lines += [["--ssa-rewrite", *line] for line in lines]
        return lines


def known_flags():
    return [Flag(name) for name in WITHOUT_CONTRACT + WITH_CONTRACT + REFUSED]


def flags_in_help(program):
    text = subprocess.run([program, "--help"], capture_output=True, text=True, check=True).stdout
    return set(re.findall(r"^  (?:-h, )?(--?[a-zA-Z][-\w]*)", text, re.M))
