#include "model/http.h"

#include <curl/curl.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/duration.h"
#include "base/version.h"

namespace tau {
namespace {

constexpr size_t kMaxErrorBodyBytes = size_t{64} << 10;
constexpr size_t kMaxIdleCaches = 16;
constexpr long kConnectionsPerCache = 4;
constexpr long kConnectTimeoutSeconds = 30;
// How long to wait for the end of a body that the sink is done with, to keep its connection.
constexpr absl::Duration kWaitForEnd = absl::Milliseconds(100);

std::string FirstVariable(const Environment& environment,
                          std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (std::string value = environment.Get(name); !value.empty()) return value;
  }
  return "";
}

// One request on libcurl, from its setup to its end.
class Transfer {
 public:
  Transfer(CURLM* multi, const HttpRequest& request, const HttpClient::Sink& sink)
      : multi_(multi), request_(request), sink_(sink) {
    Set(CURLOPT_URL, request.url.c_str());
    Set(CURLOPT_PROTOCOLS_STR, "http,https");
    Set(CURLOPT_USERAGENT, absl::StrCat("taud/", Version()).c_str());
    Set(CURLOPT_NOSIGNAL, 1L);
    // Without it, a cancel waits for the name lookup.
    Set(CURLOPT_QUICK_EXIT, 1L);
    Set(CURLOPT_TCP_KEEPALIVE, 1L);
    Set(CURLOPT_CONNECTTIMEOUT, kConnectTimeoutSeconds);
    Set(CURLOPT_ERRORBUFFER, error_.data());
    Set(CURLOPT_WRITEFUNCTION, &Transfer::OnBody);
    Set(CURLOPT_WRITEDATA, this);
    SetRoute(request.route);
    SetHeaders(request.headers);
    if (!request.body.empty()) {
      Set(CURLOPT_POSTFIELDS, request.body.data());
      Set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    }
    curl_multi_add_handle(multi_, easy_.get());
  }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() { curl_multi_remove_handle(multi_, easy_.get()); }

  HttpResponse Run(std::stop_token stop) {
    const std::stop_callback wake(stop, [this] { curl_multi_wakeup(multi_); });
    response_.failure = Pump(stop);
    if (satisfied_) response_.failure = absl::OkStatus();
    response_.status = Info(CURLINFO_RESPONSE_CODE);
    response_.retry_after = RetryAfter();
    return std::move(response_);
  }

 private:
  template <typename Value>
  void Set(CURLoption option, Value value) {
    curl_easy_setopt(easy_.get(), option, value);
  }

  int Info(CURLINFO what) const {
    long value = 0;
    curl_easy_getinfo(easy_.get(), what, &value);
    return static_cast<int>(value);
  }

  void SetRoute(const HttpRoute& route) {
    // Set even when empty, or libcurl would read the daemon's variables.
    Set(CURLOPT_PROXY, route.proxy.c_str());
    Set(CURLOPT_NOPROXY, route.no_proxy.c_str());
    if (!route.ca_file.empty()) {
      Set(CURLOPT_CAINFO, route.ca_file.c_str());
      Set(CURLOPT_PROXY_CAINFO, route.ca_file.c_str());
    }
    if (!route.ca_dir.empty()) {
      Set(CURLOPT_CAPATH, route.ca_dir.c_str());
      Set(CURLOPT_PROXY_CAPATH, route.ca_dir.c_str());
    }
  }

  void SetHeaders(HttpHeaders headers) {
    // How the body is framed is for libcurl to say.
    for (const char* name : {"Content-Length", "Transfer-Encoding", "Expect"}) headers.erase(name);
    curl_slist* list = curl_slist_append(nullptr, "Expect:");
    for (const auto& [name, value] : headers) {
      list = curl_slist_append(list, absl::StrCat(name, value.empty() ? ";" : ": ", value).c_str());
    }
    headers_.reset(list);
    Set(CURLOPT_HTTPHEADER, list);
  }

  static size_t OnBody(char* data, size_t /*one*/, size_t size, void* self) {
    static_cast<Transfer*>(self)->Receive(string_view(data, size));
    return size;
  }

  void Receive(string_view bytes) {
    if (satisfied_) return;
    if (Info(CURLINFO_RESPONSE_CODE) / 100 == 2) {
      satisfied_ = !sink_(bytes);
    } else {
      absl::StrAppend(&response_.error_body, bytes);
      satisfied_ = response_.error_body.size() >= kMaxErrorBodyBytes;
    }
    quiet_until_ = absl::Now() + (satisfied_ ? kWaitForEnd : request_.idle_timeout);
  }

  absl::Status Pump(const std::stop_token& stop) {
    const absl::Time deadline = absl::Now() + request_.timeout;
    quiet_until_ = absl::Now() + request_.idle_timeout;
    while (!stop.stop_requested()) {
      int count = 0;
      if (const CURLMcode code = curl_multi_perform(multi_, &count); code != CURLM_OK) {
        return absl::InternalError(curl_multi_strerror(code));
      }
      if (const CURLMsg* done = curl_multi_info_read(multi_, &count)) {
        return Explain(done->data.result);
      }
      const absl::Time now = absl::Now();
      if (now >= deadline) {
        return absl::DeadlineExceededError(
            absl::StrCat("the reply did not end within ", FormatGoDuration(request_.timeout), "."));
      }
      if (now >= quiet_until_) {
        return absl::UnavailableError(
            absl::StrCat("nothing arrived for ", FormatGoDuration(request_.idle_timeout),
                         ". If the model is only slow, raise the provider's idle_timeout."));
      }
      const absl::Duration wait = std::min(deadline, quiet_until_) - now;
      curl_multi_poll(multi_, nullptr, 0, static_cast<int>(absl::ToInt64Milliseconds(wait)) + 1,
                      nullptr);
    }
    return absl::CancelledError("cancelled");
  }

  absl::Status Explain(CURLcode code) const {
    const std::string cause = error_[0] != '\0' ? error_.data() : curl_easy_strerror(code);
    const std::string proxy =
        request_.route.proxy.empty()
            ? ""
            : absl::StrCat(" The proxy variables name ", WithoutPassword(request_.route.proxy),
                           "; list the host in NO_PROXY to go round it.");
    if (const int tunnel = Info(CURLINFO_HTTP_CONNECTCODE); tunnel / 100 == 4) {
      return absl::FailedPreconditionError(
          absl::StrCat("the proxy refused the connection with HTTP ", tunnel, ".", proxy));
    }
    switch (code) {
      case CURLE_OK:
        return absl::OkStatus();
      case CURLE_PEER_FAILED_VERIFICATION:
      case CURLE_SSL_CACERT_BADFILE:
        return absl::FailedPreconditionError(absl::StrCat(
            cause, ". To trust a private CA, set SSL_CERT_FILE to the file of its certificate."));
      case CURLE_URL_MALFORMAT:
      case CURLE_UNSUPPORTED_PROTOCOL:
        return absl::FailedPreconditionError(
            absl::StrCat(curl_easy_strerror(code), ". Check the provider's base_url.", proxy));
      case CURLE_COULDNT_RESOLVE_HOST:
      case CURLE_COULDNT_CONNECT:
      case CURLE_SSL_CONNECT_ERROR:
      case CURLE_OPERATION_TIMEDOUT:
        return absl::UnavailableError(absl::StrCat(
            cause, ". Check that the server is up, and the provider's base_url.", proxy));
      case CURLE_COULDNT_RESOLVE_PROXY:
        // The longer text may quote the proxy's password.
        return absl::FailedPreconditionError(absl::StrCat(curl_easy_strerror(code), ".", proxy));
      default:
        return absl::UnavailableError(absl::StrCat(cause, "."));
    }
  }

  // libcurl's own reading drops fractions, and cannot tell `0` from no header.
  std::optional<absl::Duration> RetryAfter() const {
    curl_header* header = nullptr;
    if (curl_easy_header(easy_.get(), "Retry-After", 0, CURLH_HEADER, -1, &header) != CURLHE_OK) {
      return std::nullopt;
    }
    if (double seconds = 0; absl::SimpleAtod(header->value, &seconds) && !std::isnan(seconds)) {
      return absl::Seconds(std::max(seconds, 0.0));
    }
    const time_t date = curl_getdate(header->value, nullptr);
    if (date < 0) return std::nullopt;
    return std::max(absl::FromTimeT(date) - absl::Now(), absl::ZeroDuration());
  }

  CURLM* const multi_;
  const HttpRequest& request_;
  const HttpClient::Sink& sink_;
  HttpResponse response_;
  bool satisfied_ = false;
  absl::Time quiet_until_;
  std::array<char, CURL_ERROR_SIZE> error_{};
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr,
                                                                       curl_slist_free_all};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace

bool LessInAnyCase::operator()(const std::string& a, const std::string& b) const {
  return strcasecmp(a.c_str(), b.c_str()) < 0;
}

HttpRoute RouteFor(const std::string& url, const Environment& environment) {
  const bool secure = absl::StartsWithIgnoreCase(url, "https:");
  return {
      .proxy = FirstVariable(environment,
                             {secure ? "https_proxy" : "http_proxy",
                              secure ? "HTTPS_PROXY" : "HTTP_PROXY", "all_proxy", "ALL_PROXY"}),
      .no_proxy = FirstVariable(environment, {"no_proxy", "NO_PROXY"}),
      .ca_file = FirstVariable(environment, {"SSL_CERT_FILE", "CURL_CA_BUNDLE"}),
      .ca_dir = environment.Get("SSL_CERT_DIR"),
  };
}

std::string WithoutPassword(string_view url) {
  const size_t scheme = url.find("://");
  const size_t host = scheme == string_view::npos ? 0 : scheme + 3;
  const size_t at = url.rfind('@', url.find('/', host));
  if (at == string_view::npos) return std::string(url);
  return absl::StrCat(url.substr(0, host), url.substr(at + 1));
}

struct HttpClient::Connections {
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi{curl_multi_init(),
                                                              curl_multi_cleanup};
};

HttpClient::HttpClient() = default;
HttpClient::~HttpClient() = default;

HttpResponse HttpClient::Send(const HttpRequest& request, const Sink& sink, std::stop_token stop) {
  std::unique_ptr<Connections> connections = Borrow();
  if (connections->multi == nullptr) {
    return {.failure = absl::UnavailableError("taud is out of memory or of file descriptors.")};
  }
  HttpResponse response = Transfer(connections->multi.get(), request, sink).Run(std::move(stop));
  Return(std::move(connections));
  return response;
}

std::unique_ptr<HttpClient::Connections> HttpClient::Borrow() {
  // Put off until now, since it costs a daemon that never calls a model time and memory.
  [[maybe_unused]] static const CURLcode kInitialized = curl_global_init(CURL_GLOBAL_DEFAULT);
  const std::scoped_lock lock(mu_);
  if (idle_.empty()) {
    idle_.push_back(std::make_unique<Connections>());
    curl_multi_setopt(idle_.back()->multi.get(), CURLMOPT_MAXCONNECTS, kConnectionsPerCache);
  }
  std::unique_ptr<Connections> connections = std::move(idle_.back());
  idle_.pop_back();
  return connections;
}

void HttpClient::Return(std::unique_ptr<Connections> connections) {
  const std::scoped_lock lock(mu_);
  if (idle_.size() < kMaxIdleCaches) idle_.push_back(std::move(connections));
}

}  // namespace tau
