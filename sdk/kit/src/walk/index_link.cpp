#include "index_link.hpp"

#include <deque>

namespace kerf::kit {

IndexLink::IndexLink(const Call& call, const WalkOptions& options)
    : service_(options.use_index ? call.host().find<kerf_index_service>(KERF_INDEX_SERVICE) : nullptr),
      call_(call.handle()),
      needs_(options.needs) {}

bool IndexLink::select(const Path& start, const Receiver& receive) const {
    if (service_ == nullptr) return false;
    std::deque<std::vector<kerf_str>> literals;
    std::vector<kerf_index_need> needs;
    for (size_t index = 0; needs_ != nullptr && index < needs_->all_of.size(); ++index) {
        auto& any_of = literals.emplace_back();
        for (const std::string& literal : needs_->all_of[index]) any_of.push_back(borrow(literal));
        needs.push_back({sizeof(kerf_index_need), any_of.size(), any_of.data()});
    }
    const uint32_t flags = needs_ != nullptr && needs_->caseless ? KERF_INDEX_CASELESS : 0;
    const kerf_index_query query{sizeof query, flags, needs.size(), needs.data()};

    struct Relay {
        const Receiver& receive;
        bool failed;
    } relay{receive, false};
    const auto pass_on = [](void* context, const kerf_index_folder* folder) noexcept -> uint32_t {
        auto& self = *static_cast<Relay*>(context);
        bool go_on = false;
        self.failed |= guarded(nullptr, [&] { go_on = self.receive(adopt(folder)); }) != KERF_OK;
        return go_on ? 1 : 0;
    };
    return service_->select(service_->self, call_, start.handle(), &query, pass_on, &relay, nullptr) == KERF_OK &&
           !relay.failed;
}

void IndexLink::walked(const Path& start, uint64_t entries) const {
    if (service_ != nullptr) service_->walked(service_->self, call_, start.handle(), entries);
}

}  // namespace kerf::kit
