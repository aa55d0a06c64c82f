// The pass factories of every release since 2023.1, whether or not the header declares them.
#include "tools/spirv-opt-shim/pass_token.hpp"

#include <map>
#include <sstream>

namespace spvtools {

// The installed headers only name it. Its callers take it from SPIRV-Tools' source.
struct opt::DescriptorSetAndBinding {
    uint32_t descriptor_set, binding;
};

using Token = Optimizer::PassToken;

namespace {

Token token_of(hone::Pass pass) {
    return std::make_unique<Token::Impl>(Token::Impl{std::move(pass)});
}

Token running(std::vector<std::string> flags) {
    return token_of({std::move(flags), "", false, {}, {}});
}

Token lacking(const std::string &name) {
    return token_of({{}, name + " is not supported", false, {}, {}});
}

// Whatever the program's locale.
template <typename... Parts> std::string joined(const Parts &...parts) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    (text << ... << parts);
    return text.str();
}

// Nothing runs for an empty list, which the flag would refuse.
Token running_on(const char *flag, const std::string &list) {
    return list.empty() ? running({}) : running({joined(flag, '=', list.substr(1))});
}

} // namespace

Token::PassToken(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Token::PassToken(std::unique_ptr<opt::Pass> &&)
    : PassToken(lacking("a pass of the caller's own")) {}
Token::PassToken(PassToken &&) = default;
Token &Token::operator=(PassToken &&) = default;
Token::~PassToken() = default;

#define FACTORY(name, ...)                                                                         \
    Token name() {                                                                                 \
        return running({__VA_ARGS__});                                                             \
    }
#define LACKING(name, ...)                                                                         \
    Token name(__VA_ARGS__) {                                                                      \
        return lacking(#name);                                                                     \
    }

FACTORY(CreateAggressiveDCEPass, "--eliminate-dead-code-aggressive")
FACTORY(CreateBlockMergePass, "--merge-blocks")
FACTORY(CreateCCPPass, "--ccp")
FACTORY(CreateCFGCleanupPass, "--cfg-cleanup")
FACTORY(CreateCanonicalizeIdsPass, "--canonicalize-ids")
FACTORY(CreateCodeSinkingPass, "--code-sink")
FACTORY(CreateCombineAccessChainsPass, "--combine-access-chains")
FACTORY(CreateCompactIdsPass, "--compact-ids")
FACTORY(CreateConvertRelaxedToHalfPass, "--convert-relaxed-to-half")
FACTORY(CreateCopyPropagateArraysPass, "--copy-propagate-arrays")
FACTORY(CreateDeadBranchElimPass, "--eliminate-dead-branches")
FACTORY(CreateDeadInsertElimPass, "--eliminate-dead-inserts")
FACTORY(CreateDeadVariableEliminationPass, "--eliminate-dead-variables")
FACTORY(CreateDescriptorArrayScalarReplacementPass, "--descriptor-array-scalar-replacement")
FACTORY(CreateDescriptorCompositeScalarReplacementPass, "--descriptor-composite-scalar-replacement")
FACTORY(CreateDescriptorScalarReplacementPass, "--descriptor-scalar-replacement")
FACTORY(CreateEliminateDeadConstantPass, "--eliminate-dead-const")
FACTORY(CreateEliminateDeadFunctionsPass, "--eliminate-dead-functions")
FACTORY(CreateEliminateDeadInputComponentsSafePass, "--eliminate-dead-input-components")
FACTORY(CreateEliminateDeadMembersPass, "--eliminate-dead-members")
FACTORY(CreateEliminateDeadOutputComponentsPass, "--trim-blocks=out")
FACTORY(CreateFixFuncCallArgumentsPass, "--fix-func-call-param")
FACTORY(CreateFixStorageClassPass, "--fix-storage-class")
FACTORY(CreateFlattenDecorationPass, "--flatten-decorations")
FACTORY(CreateFoldSpecConstantOpAndCompositePass, "--fold-spec-const-op-composite")
FACTORY(CreateFreezeSpecConstantValuePass, "--freeze-spec-const")
FACTORY(CreateGraphicsRobustAccessPass, "--graphics-robust-access")
FACTORY(CreateIfConversionPass, "--if-conversion")
FACTORY(CreateInlineExhaustivePass, "--inline-entry-points-exhaustive")
FACTORY(CreateInlineOpaquePass, "--inline-entry-points-opaque")
FACTORY(CreateInsertExtractElimPass, "--eliminate-insert-extract")
FACTORY(CreateInterfaceVariableScalarReplacementPass, "--flatten-interfaces")
FACTORY(CreateInterpolateFixupPass, "--interpolate-fixup")
FACTORY(CreateInvocationInterlockPlacementPass, "--dedupe-interlock-invocation")
FACTORY(CreateLegalizeMultidimArrayPass, "--legalize-multidim-array")
FACTORY(CreateLocalAccessChainConvertPass, "--convert-local-access-chains")
FACTORY(CreateLocalMultiStoreElimPass, "--eliminate-local-multi-store")
FACTORY(CreateLocalRedundancyEliminationPass, "--local-redundancy-elimination")
FACTORY(CreateLocalSingleBlockLoadStoreElimPass, "--eliminate-local-single-block")
FACTORY(CreateLocalSingleStoreElimPass, "--eliminate-local-single-store")
FACTORY(CreateLoopInvariantCodeMotionPass, "--loop-invariant-code-motion")
FACTORY(CreateLoopUnswitchPass, "--loop-unswitch")
FACTORY(CreateMergeReturnPass, "--merge-return")
FACTORY(CreateOpExtInstWithForwardReferenceFixupPass, "--fix-opextinst-opcodes")
FACTORY(CreatePrivateToLocalPass, "--private-to-local")
FACTORY(CreateRedundancyEliminationPass, "--redundancy-elimination")
FACTORY(CreateRelaxFloatOpsPass, "--relax-float-ops")
FACTORY(CreateRemoveDontInlinePass, "--remove-dont-inline")
FACTORY(CreateRemoveDuplicatesPass, "--remove-duplicates")
FACTORY(CreateRemoveUnusedInterfaceVariablesPass, "--remove-unused-interface-variables")
FACTORY(CreateReplaceDescArrayAccessUsingVarIndexPass,
        "--replace-desc-array-access-using-var-index")
FACTORY(CreateReplaceInvalidOpcodePass, "--replace-invalid-opcode")
FACTORY(CreateResolveBindingConflictsPass, "--resolve-binding-conflicts")
FACTORY(CreateSSARewritePass, "--ssa-rewrite")
FACTORY(CreateSimplificationPass, "--simplify-instructions")
FACTORY(CreateSplitCombinedImageSamplerPass, "--split-combined-image-sampler")
FACTORY(CreateSpreadVolatileSemanticsPass, "--spread-volatile-semantics")
FACTORY(CreateStrengthReductionPass, "--strength-reduction")
FACTORY(CreateStripDebugInfoPass, "--strip-debug")
FACTORY(CreateStripNonSemanticInfoPass, "--strip-nonsemantic")
FACTORY(CreateStripReflectInfoPass, "--strip-reflect")
FACTORY(CreateTrimCapabilitiesPass, "--trim-capabilities")
FACTORY(CreateUnifyConstantPass, "--unify-const")
FACTORY(CreateUpgradeMemoryModelPass, "--upgrade-memory-model")
FACTORY(CreateVectorDCEPass, "--vector-dce")
FACTORY(CreateWrapOpKillPass, "--wrap-opkill")
FACTORY(CreateEliminateDeadInputComponentsPass, "--eliminate-dead-input-components",
        "--trim-blocks=in")

// These do nothing in the original either.
FACTORY(CreateNullPass, )
FACTORY(CreatePropagateLineInfoPass, )
FACTORY(CreateRedundantLineInfoElimPass, )

LACKING(CreateAmdExtToKhrPass, void)
LACKING(CreateConvertToUntypedPass, void)
LACKING(CreateInstBindlessCheckPass, uint32_t, uint32_t, bool, bool, bool, bool)
LACKING(CreateInstBuffAddrCheckPass, uint32_t, uint32_t)
LACKING(CreateInstDebugPrintfPass, uint32_t, uint32_t)
LACKING(CreateLoopFissionPass, size_t)
LACKING(CreateLoopFusionPass, size_t)
LACKING(CreateLoopPeelingPass, void)
LACKING(CreateWorkaround1209Pass, void)

Token CreateAggressiveDCEPass(bool preserve_interface, bool remove_outputs) {
    Token token = CreateAggressiveDCEPass();
    token.impl_->pass.preserves_interface = preserve_interface;
    if (remove_outputs && !preserve_interface)
        token.impl_->pass.flags.emplace_back("--remove-unused-outputs");
    return token;
}

Token CreateAggressiveDCEPass(bool preserve_interface) {
    return CreateAggressiveDCEPass(preserve_interface, false);
}

Token CreateAnalyzeLiveInputPass(std::unordered_set<uint32_t> *live_locs,
                                 std::unordered_set<uint32_t> *live_builtins) {
    return token_of({{"--list-live-inputs"}, "", false, {live_locs, live_builtins}, {}});
}

Token CreateEliminateDeadOutputStoresPass(std::unordered_set<uint32_t> *live_locs,
                                          std::unordered_set<uint32_t> *live_builtins) {
    return token_of({{"--keep-output-stores"}, "", false, {}, {live_locs, live_builtins}});
}

Token CreateConvertToSampledImagePass(
    const std::vector<opt::DescriptorSetAndBinding> &descriptor_set_binding_pairs) {
    std::string list;
    for (opt::DescriptorSetAndBinding slot : descriptor_set_binding_pairs)
        list += joined(' ', slot.descriptor_set, ':', slot.binding);
    return running_on("--convert-to-sampled-image", list);
}

Token CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::string> &id_value_map) {
    std::string list;
    for (const auto &[id, value] : std::map(id_value_map.begin(), id_value_map.end()))
        list += joined(' ', id, ':', value);
    return running_on("--set-spec-const-default-value", list);
}

Token CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::vector<uint32_t>> &id_value_map) {
    std::unordered_map<uint32_t, std::string> texts;
    for (const auto &[id, words] : id_value_map) {
        if (words.empty() || words.size() > 2)
            return lacking(joined("a default of ", words.size(), " words for constant ", id));
        uint64_t high = words.size() == 2 ? words[1] : 0;
        texts[id] = joined("bits=", high << 32 | words[0]);
    }
    return CreateSetSpecConstantDefaultValuePass(texts);
}

Token CreateLoopUnrollPass(bool fully_unroll, int factor) {
    return running({fully_unroll ? "--loop-unroll" : joined("--loop-unroll-partial=", factor)});
}

Token CreateModifyMaximalReconvergencePass(bool add) {
    return running({joined("--modify-maximal-reconvergence=", add ? "add" : "remove")});
}

Token CreateReduceLoadSizePass(double load_replacement_threshold) {
    return running({joined("--reduce-load-size=", load_replacement_threshold)});
}

Token CreateScalarReplacementPass(uint32_t size_limit) {
    return running({joined("--scalar-replacement=", size_limit)});
}

Token CreateStructPackingPass(const char *structToPack, const char *packingRule) {
    return running({joined("--struct-packing=", structToPack, ':', packingRule)});
}

Token CreateSwitchDescriptorSetPass(uint32_t ds_from, uint32_t ds_to) {
    return running({joined("--switch-descriptorset=", ds_from, ':', ds_to)});
}

} // namespace spvtools
