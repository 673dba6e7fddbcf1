// HTTP/1.1 as bytes. This keeps Beast's headers to one file.
#pragma once

#include "transport/http/exchange.hpp"

namespace kerf::host::http {

/// Reads one request from bytes as they come.
class RequestParser {
public:
    RequestParser();
    ~RequestParser();

    /// Takes what it can use from the start of `input`, and pauses after the head. Throws Refusal.
    void take(std::string& input);

    bool has_head() const;
    bool is_done() const;
    size_t body_bytes() const;

    /// These are known once it has the head.
    HttpRequest& request();
    bool keeps_alive() const;
    bool understands_chunks() const;
    /// Throws Refusal if the head announces a body that cannot be read, or is too large.
    void require_fit_body() const;

private:
    class Beast;
    std::unique_ptr<Beast> parser_;
};

/// `headers` are whole lines.
std::string head_text(Status status, std::string_view headers);
std::string chunk_text(std::string_view bytes);

}  // namespace kerf::host::http
