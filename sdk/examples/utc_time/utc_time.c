#define _POSIX_C_SOURCE 200809L

#include <kerf/plugin.h>
#include <time.h>

static kerf_status tell_time(void* self, kerf_call* call, kerf_str arguments, const kerf_sink* error) {
    const kerf_call_service* calls = self;
    const time_t now = time(NULL);
    struct tm parts;
    char text[32];
    (void)arguments;
    if (gmtime_r(&now, &parts) == NULL) {
        error->put(error->context, (kerf_str)KERF_STR("The clock is out of range."));
        return KERF_FAILED;
    }
    calls->add_text(call, (kerf_str){text, strftime(text, sizeof text, "%FT%TZ", &parts)});
    return KERF_OK;
}

static kerf_status start(const kerf_host* host, void** instance, const kerf_sink* error) {
    const kerf_tool tool = {
        .size = sizeof tool,
        .name = KERF_STR("utc_time"),
        .description = KERF_STR("The present date and time, in UTC."),
        .input_schema = KERF_STR("{\"type\": \"object\", \"properties\": {}}"),
        .self = (void*)host->service(host, (kerf_str)KERF_STR(KERF_CALL_SERVICE)),
        .call = tell_time,
    };
    (void)instance;
    return host->add_tool(host, &tool, error);
}

const kerf_plugin* kerf_plugin_entry(void) {
    static const kerf_plugin plugin = {
        .size = sizeof plugin,
        .abi_version = KERF_ABI_VERSION,
        .name = KERF_STR(KERF_PLUGIN_NAME),
        .version = KERF_STR(KERF_PLUGIN_VERSION),
        .start = start,
    };
    return &plugin;
}
