// spvtools::Optimizer. It collects flags, and each run makes a hone_optimizer of them, as the
// options are known only then.
#include "tools/spirv-opt-shim/live_inputs.hpp"
#include "tools/spirv-opt-shim/options.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <hone.h>
#include <sstream>

namespace spvtools {
namespace {

using HoneOptimizer = std::unique_ptr<hone_optimizer, decltype(&hone_optimizer_destroy)>;
using HoneResult = std::unique_ptr<hone_result, decltype(&hone_result_destroy)>;
using Flags = std::vector<std::string>;

const char FLAGS_VARIABLE[] = "SPIRV_HONE_FLAGS";

HoneOptimizer create_optimizer() {
    return {hone_optimizer_create(), hone_optimizer_destroy};
}

Flags users_flags() {
    const char *text = std::getenv(FLAGS_VARIABLE);
    std::istringstream stream(text ? text : "");
    Flags flags;
    for (std::string word; stream >> word;)
        flags.push_back(word);
    return flags;
}

bool asks_for_validation(const std::string &flag) {
    return flag.rfind("--validate", 0) == 0 && flag != "--validate=none";
}

bool add_arguments(hone_optimizer *optimizer, const Flags &flags) {
    std::vector<const char *> words;
    for (const std::string &flag : flags)
        words.push_back(flag.c_str());
    for (size_t at = 0, used = 0; at < words.size(); at += used) {
        used = hone_optimizer_add_arguments(optimizer, &words[at], words.size() - at);
        if (!used)
            return false;
    }
    return true;
}

spv_message_level_t level_of(hone_severity severity) {
    return severity == HONE_SEVERITY_ERROR     ? SPV_MSG_ERROR
           : severity == HONE_SEVERITY_WARNING ? SPV_MSG_WARNING
                                               : SPV_MSG_INFO;
}

} // namespace

struct Optimizer::Impl {
    spv_target_env environment = SPV_ENV_UNIVERSAL_1_0;
    MessageConsumer consumer;
    std::vector<hone::Pass> passes;
    std::ostream *print_all = nullptr, *time_report = nullptr;
    bool validates_after_all = false;

    void add(const std::string &flag, bool preserves_interface) {
        passes.push_back({{flag}, "", preserves_interface, {}, {}});
    }

    void say(spv_message_level_t level, const std::string &message, const char *file = nullptr,
             size_t line = 0) const {
        if (consumer)
            consumer(level, file ? file : "", {line, 0, 0}, message.c_str());
    }

    bool fail(const std::string &message) const {
        say(SPV_MSG_ERROR, "spirv-hone: " + message);
        return false;
    }

    bool add_flag(const std::string &flag, bool preserves_interface) {
        HoneOptimizer trial = create_optimizer();
        if (!hone_optimizer_add_flag(trial.get(), flag.c_str()))
            return fail(hone_optimizer_error(trial.get()));
        add(flag, preserves_interface);
        return true;
    }

    bool append_pass_flags(Flags &flags) const {
        for (const hone::Pass &pass : passes) {
            if (!pass.refusal.empty())
                return fail(pass.refusal);
            if (pass.preserves_interface)
                flags.emplace_back("--preserve-interface");
            flags.insert(flags.end(), pass.flags.begin(), pass.flags.end());
            if (pass.keeps.locations)
                flags.back() += "=" + hone::list_of(pass.keeps);
        }
        return true;
    }

    bool configure(hone_optimizer *optimizer, spv_optimizer_options options) const {
        // As in the original, the output is the compiler's to validate.
        Flags flags = {hone::environment_flag(environment), "--validate=input"};
        if (flags.front().empty())
            return fail("the target environment " + std::to_string(environment) + " is not known");
        Flags users = users_flags();
        bool validates =
            validates_after_all || std::any_of(users.begin(), users.end(), asks_for_validation);
        if (options && !hone::append_option_flags(options, validates, flags))
            return fail("the options of this SPIRV-Tools cannot be read");
        if (print_all)
            flags.emplace_back("--print-all");
        if (time_report)
            flags.emplace_back("--time-report");
        if (validates_after_all)
            flags.emplace_back("--validate-after-all");
        if (!append_pass_flags(flags))
            return false;
        if (!add_arguments(optimizer, flags))
            return fail(hone_optimizer_error(optimizer));
        return add_arguments(optimizer, users) ||
               fail(std::string(FLAGS_VARIABLE) + ": " + hone_optimizer_error(optimizer));
    }

    // With no stream, it was the user's flags that asked for it.
    void print_log(const char *log) const {
        if (std::ostream *stream = print_all ? print_all : time_report)
            *stream << log;
        else
            std::fputs(log, stderr);
    }

    // Each analysis answers with one note, in the order that they run.
    void report(const hone_result *result) const {
        if (const char *log = hone_result_text(result, HONE_TEXT_LOG))
            print_log(log);
        auto is_analysis = [](const hone::Pass &pass) { return pass.finds.locations != nullptr; };
        auto analysis = std::find_if(passes.begin(), passes.end(), is_analysis);
        for (auto *at = hone_result_diagnostics(result); at; at = hone_diagnostic_next(at)) {
            std::string message = hone_diagnostic_message(at);
            if (analysis != passes.end() && hone::read_live_inputs(message, analysis->finds))
                analysis = std::find_if(analysis + 1, passes.end(), is_analysis);
            else
                say(level_of(hone_diagnostic_severity(at)), "spirv-hone: " + message,
                    hone_diagnostic_file(at), hone_diagnostic_line(at));
        }
    }
};

Optimizer::Optimizer(spv_target_env env) : impl_(std::make_unique<Impl>()) {
    SetTargetEnv(env);
}

Optimizer::~Optimizer() = default;

void Optimizer::SetTargetEnv(spv_target_env env) {
    impl_->environment = env;
}

void Optimizer::SetMessageConsumer(MessageConsumer consumer) {
    impl_->consumer = std::move(consumer);
}

const MessageConsumer &Optimizer::consumer() const {
    return impl_->consumer;
}

Optimizer &Optimizer::SetPrintAll(std::ostream *out) {
    impl_->print_all = out;
    return *this;
}

Optimizer &Optimizer::SetTimeReport(std::ostream *out) {
    impl_->time_report = out;
    return *this;
}

Optimizer &Optimizer::SetValidateAfterAll(bool validate) {
    impl_->validates_after_all = validate;
    return *this;
}

Optimizer &Optimizer::RegisterPass(PassToken &&pass) {
    impl_->passes.push_back(std::move(pass.impl_->pass));
    return *this;
}

Optimizer &Optimizer::RegisterPerformancePasses() {
    impl_->add("-O", false);
    return *this;
}

Optimizer &Optimizer::RegisterSizePasses() {
    impl_->add("-Os", false);
    return *this;
}

Optimizer &Optimizer::RegisterLegalizationPasses() {
    impl_->add("--legalize-hlsl", false);
    return *this;
}

#ifdef HAVE_RegisterSizePasses_bool
Optimizer &Optimizer::RegisterPerformancePasses(bool preserve_interface) {
    impl_->add("-O", preserve_interface);
    return *this;
}

Optimizer &Optimizer::RegisterSizePasses(bool preserve_interface) {
    impl_->add("-Os", preserve_interface);
    return *this;
}

Optimizer &Optimizer::RegisterLegalizationPasses(bool preserve_interface) {
    impl_->add("--legalize-hlsl", preserve_interface);
    return *this;
}
#endif

bool Optimizer::FlagHasValidForm(const std::string &flag) const {
    return flag == "-O" || flag == "-Os" || (flag.size() > 2 && flag.compare(0, 2, "--") == 0) ||
           impl_->fail("'" + flag + "' is none of -O, -Os, --pass and --pass=argument");
}

bool Optimizer::RegisterPassFromFlag(const std::string &flag) {
    return FlagHasValidForm(flag) && impl_->add_flag(flag, false);
}

bool Optimizer::RegisterPassesFromFlags(const Flags &flags) {
    return std::all_of(flags.begin(), flags.end(),
                       [&](const std::string &flag) { return RegisterPassFromFlag(flag); });
}

#ifdef HAVE_RegisterPassFromFlag_bool
bool Optimizer::RegisterPassFromFlag(const std::string &flag, bool preserve_interface) {
    return FlagHasValidForm(flag) && impl_->add_flag(flag, preserve_interface);
}

bool Optimizer::RegisterPassesFromFlags(const Flags &flags, bool preserve_interface) {
    return std::all_of(flags.begin(), flags.end(), [&](const std::string &flag) {
        return RegisterPassFromFlag(flag, preserve_interface);
    });
}
#endif

std::vector<const char *> Optimizer::GetPassNames() const {
    std::vector<const char *> names;
    for (const hone::Pass &pass : impl_->passes)
        for (const std::string &flag : pass.flags)
            names.push_back(flag.c_str() + flag.find_first_not_of('-'));
    return names;
}

bool Optimizer::Run(const uint32_t *original_binary, size_t original_binary_size,
                    std::vector<uint32_t> *optimized_binary) const {
    return Run(original_binary, original_binary_size, optimized_binary, OptimizerOptions());
}

bool Optimizer::Run(const uint32_t *original_binary, size_t original_binary_size,
                    std::vector<uint32_t> *optimized_binary, const ValidatorOptions &options,
                    bool skip_validation) const {
    OptimizerOptions all;
    all.set_validator_options(options);
    all.set_run_validator(!skip_validation);
    return Run(original_binary, original_binary_size, optimized_binary, all);
}

bool Optimizer::Run(const uint32_t *original_binary, size_t original_binary_size,
                    std::vector<uint32_t> *optimized_binary,
                    spv_optimizer_options opt_options) const {
    HoneOptimizer optimizer = create_optimizer();
    if (!impl_->configure(optimizer.get(), opt_options))
        return false;
    HoneResult result(hone_optimizer_run(optimizer.get(), original_binary, original_binary_size),
                      hone_result_destroy);
    impl_->report(result.get());
    size_t count = 0;
    const uint32_t *words = hone_result_words(result.get(), &count);
    if (words)
        optimized_binary->assign(words, words + count);
    return words != nullptr;
}

} // namespace spvtools
