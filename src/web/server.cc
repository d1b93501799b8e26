#include "web/server.h"

#include <sys/socket.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>
#include <chrono>
#include <deque>
#include <thread>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/ids.h"
#include "base/unique_fd.h"
#include "web/bridge.h"
#include "web/control_client.h"
#include "web/site.h"

namespace tau {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
namespace websocket = beast::websocket;
using Tcp = asio::ip::tcp;
using HttpRequest = http::request<http::empty_body>;

constexpr size_t kMaxConnections = 128;
constexpr uint32_t kMaxHeaderBytes = 64 << 10;
constexpr size_t kMaxFrameBytes = 16 << 20;
constexpr size_t kMaxUnsentFrames = 1024;
constexpr std::chrono::seconds kRequestTimeout{10};
constexpr std::chrono::seconds kSilenceTimeout{120};
constexpr std::chrono::milliseconds kAcceptPause{100};

// What the connections share. Used on the server's thread only.
struct Shared {
  const std::string token = RandomHex(16);
  api::ClientContext client;
  std::unique_ptr<web::ControlClient> control;
  size_t connections = 0;
};

// Counts as a connection while it lives.
class Counted {
 public:
  explicit Counted(Shared& shared) : shared_(shared) { ++shared_.connections; }
  Counted(const Counted&) = delete;
  ~Counted() { --shared_.connections; }

  Shared& shared() const { return shared_; }

 private:
  Shared& shared_;
};

string_view View(beast::string_view text) { return {text.data(), text.size()}; }

// One page's WebSocket. Its pending operations own it.
class PageSocket : public Counted, public std::enable_shared_from_this<PageSocket> {
 public:
  PageSocket(Shared& shared, Tcp::socket socket) : Counted(shared), stream_(std::move(socket)) {}

  void Accept(const HttpRequest& request) {
    bridge_ =
        std::make_shared<web::Bridge>(*shared().control, shared().client,
                                      [weak = weak_from_this()](std::string frame, web::Task sent) {
                                        if (const auto self = weak.lock())
                                          return self->Send(std::move(frame), std::move(sent));
                                        sent();
                                      });
    stream_.set_option(websocket::stream_base::timeout{kRequestTimeout, kSilenceTimeout, true});
    stream_.read_message_max(kMaxFrameBytes);
    stream_.auto_fragment(false);
    stream_.async_accept(request, [self = shared_from_this()](beast::error_code error) {
      if (!error) self->Read();
    });
  }

 private:
  struct Unsent {
    std::string frame;
    web::Task sent;
  };

  void Read() {
    stream_.async_read(received_, [self = shared_from_this()](beast::error_code error, size_t) {
      const std::string frame = beast::buffers_to_string(std::exchange(self->received_, {}).data());
      if (error || !self->bridge_->Receive(frame)) return self->Close();
      self->Read();
    });
  }

  void Send(std::string frame, web::Task sent) {
    unsent_.push_back({std::move(frame), std::move(sent)});
    if (unsent_.size() == 1) Write();
    if (unsent_.size() > kMaxUnsentFrames) Close();
  }

  // After Close each write fails at once, so the queue drains and every `sent` fires.
  void Write() {
    stream_.async_write(asio::buffer(unsent_.front().frame),
                        [self = shared_from_this()](beast::error_code error, size_t) {
                          if (error) self->Close();
                          const web::Task sent = std::move(self->unsent_.front().sent);
                          self->unsent_.pop_front();
                          if (!self->unsent_.empty()) self->Write();
                          sent();
                        });
  }

  void Close() {
    beast::error_code ignored;
    std::ignore = stream_.next_layer().close(ignored);
    bridge_->Disconnect();
  }

  websocket::stream<Tcp::socket, /*deflateSupported=*/false> stream_;
  beast::flat_buffer received_;
  std::deque<Unsent> unsent_;
  std::shared_ptr<web::Bridge> bridge_;
};

// Answers one HTTP request and closes, or hands the connection to a PageSocket.
class HttpExchange : public Counted, public std::enable_shared_from_this<HttpExchange> {
 public:
  HttpExchange(Shared& shared, Tcp::socket socket) : Counted(shared), stream_(std::move(socket)) {}

  void Read() {
    parser_.header_limit(kMaxHeaderBytes);
    stream_.expires_after(kRequestTimeout);
    http::async_read_header(stream_, buffer_, parser_,
                            [self = shared_from_this()](beast::error_code error, size_t) {
                              if (error == http::error::header_limit) {
                                self->Write({.status = 431, .body = "The headers are too long.\n"});
                              } else if (!error) {
                                self->Answer(self->parser_.get());
                              }
                            });
  }

 private:
  void Answer(const HttpRequest& request) {
    const web::Response response = web::Route({.method = View(request.method_string()),
                                               .target = View(request.target()),
                                               .host = View(request[http::field::host]),
                                               .origin = View(request[http::field::origin]),
                                               .websocket = websocket::is_upgrade(request)},
                                              shared().token);
    if (response.status != web::Response::kSwitchToWebSocket) return Write(response);
    std::make_shared<PageSocket>(shared(), stream_.release_socket())->Accept(request);
  }

  void Write(const web::Response& response) {
    response_.result(response.status);
    for (const auto& [name, value] : web::kSecurityHeaders) response_.set(name, value);
    response_.set(http::field::content_type, std::string(response.content_type));
    if (!response.location.empty()) response_.set(http::field::location, response.location);
    response_.body() = std::string(response.body);
    response_.keep_alive(false);
    response_.prepare_payload();
    http::async_write(stream_, response_,
                      [self = shared_from_this()](beast::error_code, size_t) {});
  }

  beast::tcp_stream stream_;
  beast::flat_buffer buffer_;
  http::request_parser<http::empty_body> parser_;
  http::response<http::string_body> response_;
};

// Sockets are made by hand, since Asio would let them leak into child processes.
absl::StatusOr<UniqueFd> ListenOnLoopback(int port) {
  if (port < 0 || port > 65535) {
    return absl::InvalidArgumentError(absl::StrCat("port ", port, " is not between 0 and 65535"));
  }
  UniqueFd fd(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  const Tcp::endpoint address(asio::ip::address_v4::loopback(), port);
  const int on = 1;
  // Accepted sockets inherit TCP_NODELAY.
  if (!fd || setsockopt(fd.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      setsockopt(fd.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0 ||
      bind(fd.get(), address.data(), address.size()) != 0 || listen(fd.get(), SOMAXCONN) != 0) {
    return absl::FailedPreconditionError(
        absl::StrCat(ErrnoError(absl::StrCat("cannot listen on 127.0.0.1:", port)).message(),
                     "; choose another --port"));
  }
  return fd;
}

class BeastServer : public WebServer {
 public:
  ~BeastServer() override {
    io_.stop();
    if (thread_.joinable()) thread_.join();
    if (shared_.control) shared_.control->Shutdown();
  }

  absl::Status Open(Options options) {
    TAU_ASSIGN_OR_RETURN(UniqueFd listener, ListenOnLoopback(options.port));
    acceptor_.assign(Tcp::v4(), listener.Release());
    port_ = acceptor_.local_endpoint().port();
    shared_.client = std::move(options.client);
    TAU_ASSIGN_OR_RETURN(
        shared_.control,
        web::ControlClient::Connect(options.control_socket, std::move(options.control_token),
                                    [this](web::Task task) { asio::post(io_, std::move(task)); }));
    AwaitConnection();
    thread_ = std::thread([this] { io_.run(); });
    return absl::OkStatus();
  }

  std::string url() const override {
    return absl::StrCat("http://127.0.0.1:", port_, "/", shared_.token, "/");
  }
  int port() const override { return port_; }

  void SetClient(api::ClientContext client) override {
    asio::post(io_, [this, client = std::move(client)] { shared_.client = client; });
  }

 private:
  void AwaitConnection() {
    acceptor_.async_wait(Tcp::acceptor::wait_read, [this](beast::error_code) { Accept(); });
  }

  void Accept() {
    while (UniqueFd fd{accept4(acceptor_.native_handle(), nullptr, nullptr, SOCK_CLOEXEC)}) {
      if (shared_.connections >= kMaxConnections) continue;
      std::make_shared<HttpExchange>(shared_, Tcp::socket(io_, Tcp::v4(), fd.Release()))->Read();
    }
    if (errno == EAGAIN) return AwaitConnection();
    // Out of descriptors, most likely. The connection stays ready, so waiting for it would spin.
    pause_.expires_after(kAcceptPause);
    pause_.async_wait([this](beast::error_code) { Accept(); });
  }

  // Outlives the connections and calls, which io_'s handlers own.
  Shared shared_;
  asio::io_context io_;
  Tcp::acceptor acceptor_{io_};
  asio::steady_timer pause_{io_};
  int port_ = 0;
  std::thread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<WebServer>> WebServer::Start(Options options) {
  try {
    auto server = std::make_unique<BeastServer>();
    TAU_RETURN_IF_ERROR(server->Open(std::move(options)));
    return server;
  } catch (const boost::system::system_error& error) {
    return absl::UnavailableError(absl::StrCat("cannot start the web server: ", error.what()));
  }
}

}  // namespace tau
