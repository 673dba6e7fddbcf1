#include "cli/options.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "cli/config_file.hpp"
#include "files/path_text.hpp"
#include "kerf/cpp/boundary.hpp"
#include "log.hpp"

namespace kerf::host {
namespace {

constexpr size_t min_reply_bytes = 2000;

constexpr auto summary = R"(kerf gives coding agents their file, search and edit tools, as an MCP server.

Commands:
  mcp                 Serve MCP. This is the default.
  call TOOL [JSON]    Make one call and print its reply. With - the JSON is read from stdin.
  plugins             List the plugins that were found.
  check-plugin FILE   Try a plugin library in a child process, and say if it is unfit.
)";

std::string default_state_folder() {
    const char* chosen = std::getenv("XDG_STATE_HOME");
    return (chosen != nullptr && *chosen == '/' ? chosen : home_folder() + "/.local/state") + "/kerf";
}

CLI::Validator one_of(const std::vector<std::string>& values) { return CLI::IsMember(values).description(""); }

CLI::Validator at_least(double least) {
    const auto check = [least](const std::string& text) {
        double number = 0;
        return CLI::detail::lexical_cast(text, number) && number >= least && number < 1e12
                   ? ""
                   : fmt::format("{} is not a number from {} up", text, least);
    };
    return {check, ""};
}

/// One reading of the command line and the config file, with the options that are known by then.
class Parser {
public:
    explicit Parser(Invocation& invocation) : invocation_(invocation) {
        Settings& settings = invocation.settings = {};
        app_.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
        app_.get_formatter()->column_width(34);
        app_.set_version_flag("--version", "kerf " KERF_VERSION);
        app_.add_option("command", invocation.command)->group("")->multi_option_policy(CLI::MultiOptionPolicy::Throw);
        app_.add_option("operand", first_operand_)->group("")->multi_option_policy(CLI::MultiOptionPolicy::Throw);
        app_.add_option("arguments", second_operand_)->group("")->multi_option_policy(CLI::MultiOptionPolicy::Throw);

        add("--path", settings.path, "DIR|URL", "First working directory");
        // An unset shell variable must not leave a server unconfined.
        add("--root", settings.root, "DIR|URL", "Confine the tools to this folder")->check([](const std::string& text) {
            return text.empty() ? "it is empty" : "";
        });
        add_repeatable("--mount", settings.mounts, "NAME DIR|URL", "Serve only such folders, each under its name");
        add_repeatable("--mount-ro", settings.read_only_mounts, "NAME DIR|URL", "The same, read-only");
        app_.add_flag("--read-only", settings.read_only, "Change nothing");
        add_repeatable("--deny", settings.denied, "GLOB", "Hide and refuse what this gitignore pattern matches");
        add("--tools", settings.tools, "LIST", "Sets (default, basic, all) and tool names, comma-separated");
        add_repeatable("--plugin-dir", settings.plugin_folders, "DIR", "Another folder of plugins")
            ->check(CLI::Validator(CLI::ExistingDirectory).description(""));
        add_repeatable("--disable", settings.disabled_plugins, "PLUGIN", "Leave a plugin unloaded");
        app_.add_option_function<std::string>(
                "--bind", [&](const std::string& text) { settings.bind = text; },
                "Serve HTTP there, not stdio; port 0 picks a free one")
            ->type_name("HOST:PORT");
        add("--token-file", settings.token_file, "FILE", "Require this bearer token on HTTP; or set KERF_TOKEN")
            ->check([](const std::string& text) { return text.empty() ? "it is empty" : ""; });
        add_repeatable("--allow-host", settings.allowed_hosts, "NAME", "Another Host to serve without a token");
        add_repeatable("--allow-origin", settings.allowed_origins, "URL", "A web origin whose pages may call");
        add("--max-reply", settings.max_reply, "BYTES", "Most text in one reply")
            ->check(at_least(min_reply_bytes))
            ->capture_default_str();
        add("--state-dir", settings.options["state-dir"] = default_state_folder(), "DIR|none",
            "Where the undo history lives")
            ->check([](const std::string& folder) { return folder.empty() ? "name a folder, or none" : ""; });
        add("--config", settings.config_file, "FILE", "Read options from a TOML file");
        add("--log-level", settings.log_level, "LEVEL", "debug, info, warn, error or off")
            ->check(one_of({"trace", "debug", "info", "warn", "error", "off"}))
            ->capture_default_str();
        add("--line-mode", line_mode_, "hash", "Changes nothing; accepted for old configurations")
            ->check(one_of({"hash"}));
    }

    void add_plugin_options(Library& library) {
        for (const kerf_option& option : library.options) {
            const std::string name(view(option.name));
            if (!CLI::detail::valid_name_string(name) || app_.get_option_no_throw("--" + name) != nullptr) {
                library.problem = fmt::format("its option --{} is malformed or taken", name);
                return;
            }
        }
        for (const kerf_option& option : library.options) {
            const std::string name(view(option.name));
            const std::string shape(view(option.value));
            std::string& value = invocation_.settings.options[name] = view(option.fallback);
            const std::string help(view(option.help));
            const auto set_flag = [&value](int64_t count) { value = count > 0 ? "on" : "off"; };
            CLI::Option* added = shape.empty() ? app_.add_flag_function("--" + name, set_flag, help)
                                               : add("--" + name, value, shape, help);
            added->capture_default_str()->group("Options of the " + library.name + " plugin");
            if (shape == "SECS") added->check(at_least(0));
            if (shape.find('|') != std::string::npos) added->check(one_of(CLI::detail::split(shape, '|')));
        }
    }

    /// Before the plugins are known, their options are passed over.
    void parse_early(const std::vector<std::string>& arguments) {
        app_.allow_extras()->set_help_flag();
        app_.set_version_flag();
        parse(arguments, nullptr);
    }

    void parse(const std::vector<std::string>& arguments, const std::vector<Library>* libraries) {
        try {
            app_.parse(std::vector(arguments.rbegin(), arguments.rend()));
            for (const ConfigEntry& entry : read_config_file(invocation_.settings.config_file)) apply(entry, libraries);
            invocation_.operands.clear();
            if (app_.count("operand") > 0) invocation_.operands.push_back(first_operand_);
            if (app_.count("arguments") > 0) invocation_.operands.push_back(second_operand_);
        } catch (const CLI::CallForHelp&) {
            invocation_.just_print = app_.help();
        } catch (const CLI::CallForVersion&) {
            invocation_.just_print = app_.version() + '\n';
        } catch (const CLI::Error& failure) {
            throw Error(failure.what());
        }
    }

private:
    template <class Value>
    CLI::Option* add(const std::string& name, Value& value, const std::string& shape, const std::string& help) {
        return app_.add_option(name, value, help)->type_name(shape);
    }

    template <class Value>
    CLI::Option* add_repeatable(const std::string& name, Value& values, const std::string& shape,
                                const std::string& help) {
        return add(name, values, shape, help)
            ->allow_extra_args(false)
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }

    /// False, with a warning, if the entry's table is that of an absent plugin.
    bool has_plugin(const ConfigEntry& entry, const std::vector<Library>& libraries) const {
        const std::string& file = invocation_.settings.config_file;
        const auto owner = std::find_if(libraries.begin(), libraries.end(), [&](const Library& library) {
            return library.name == entry.table && library.problem.empty();
        });
        if (owner == libraries.end()) {
            log(KERF_LOG_WARN,
                fmt::format("{}: {}.{} is ignored, as there is no such plugin.", file, entry.table, entry.name));
            return false;
        }
        // It would come too late for an option such as `disable`, which is read before the plugins are loaded.
        if (std::none_of(owner->options.begin(), owner->options.end(),
                         [&](const kerf_option& option) { return view(option.name) == entry.name; })) {
            throw Error(fmt::format("{}: the {} plugin has no option {}. General options stand above the first table.",
                                    file, entry.table, entry.name));
        }
        return true;
    }

    void apply(const ConfigEntry& entry, const std::vector<Library>* libraries) {
        const std::string& file = invocation_.settings.config_file;
        if (!entry.table.empty() && (libraries == nullptr || !has_plugin(entry, *libraries))) return;
        CLI::Option* option = entry.name == "config" ? nullptr : app_.get_option_no_throw("--" + entry.name);
        if (option == nullptr && libraries != nullptr)
            throw Error(fmt::format("{}: unknown option {}", file, entry.name));
        if (option == nullptr || entry.values.empty()) return;

        // The command line wins, but adds to a list.
        if (option->get_multi_option_policy() == CLI::MultiOptionPolicy::TakeAll) {
            option->add_result(entry.values);
        } else if (entry.values.size() > 1 && entry.name != "tools") {
            throw Error(fmt::format("{}: {} takes one value", file, entry.name));
        } else if (option->count() == 0) {
            option->add_result(CLI::detail::join(entry.values));
        }
        option->run_callback();
    }

    Invocation& invocation_;
    CLI::App app_{summary, "kerf [COMMAND]"};
    std::string first_operand_, second_operand_, line_mode_;
};

}  // namespace

Invocation read_command_line(const std::vector<std::string>& arguments, const std::string& candidate) {
    Invocation invocation;
    Settings& settings = invocation.settings;
    Parser(invocation).parse_early(arguments);
    set_log_level(settings.log_level);

    std::vector<std::string> folders = settings.plugin_folders;
    folders.insert(folders.begin(), bundled_plugin_folder());
    invocation.libraries = discover(folders, settings.disabled_plugins);

    if (!candidate.empty()) {
        Library opened = open_library(candidate);
        std::erase_if(invocation.libraries, [&](const Library& library) { return library.name == opened.name; });
        invocation.libraries.push_back(std::move(opened));
    }

    invocation.command.clear();
    Parser parser(invocation);
    for (Library& library : invocation.libraries) {
        if (library.problem.empty()) parser.add_plugin_options(library);
    }
    parser.parse(arguments, &invocation.libraries);

    for (const std::string& name : settings.disabled_plugins) {
        const auto named = [&](const Library& library) { return library.name == name; };
        if (std::none_of(invocation.libraries.begin(), invocation.libraries.end(), named)) {
            log(KERF_LOG_WARN, fmt::format("--disable {} matches no plugin.", name));
        }
    }
    if (!settings.root.empty() && settings.has_mounts()) throw Error("--root excludes --mount and --mount-ro.");
    if (settings.tools.empty())
        settings.tools =
            invocation.command.empty() && (!settings.root.empty() || settings.has_mounts()) ? "basic" : "default";
    if (std::string& state = settings.options["state-dir"]; state != "none") state = absolute_local_path(state);
    return invocation;
}

}  // namespace kerf::host
