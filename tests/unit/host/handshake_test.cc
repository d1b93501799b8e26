#include "host/handshake.h"

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <sys/socket.h>

#include "absl/strings/str_cat.h"
#include "host/plugin_output.h"

namespace tau {
namespace {

using testing::HasSubstr;

std::string Complaint(string_view line) {
  return std::string(ParseHandshake(line).status().message());
}

TEST(Handshake, ReadsEachFormThatGoPluginPrints) {
  for (const char* line : {"1|2|unix|/run/p|grpc", "1|2|unix|/run/p|grpc|",
                           "1|2|unix|/run/p|grpc\r", "1|2|unix|/run/p|grpc||false"}) {
    const auto handshake = ParseHandshake(line);
    ASSERT_TRUE(handshake.ok()) << line;
    EXPECT_EQ(handshake->protocol, 2);
    EXPECT_EQ(handshake->socket_path, "/run/p");
  }
}

TEST(Handshake, AcceptsTcpOnLoopbackOnly) {
  for (const char* address : {"127.0.0.1:80", "localhost:80", "[::1]:80", "127.8.8.8:80"}) {
    EXPECT_EQ(ParseHandshake(absl::StrCat("1|1|tcp|", address, "|grpc")).value().port, 80);
  }
  for (const char* address : {"192.0.2.1:80", "0.0.0.0:80", "127.0.0.1.invalid:80", ":80",
                              "127.0.0.1", "127.0.0.1:0", "127.0.0.1:65536"}) {
    EXPECT_THAT(Complaint(absl::StrCat("1|1|tcp|", address, "|grpc")), HasSubstr("loopback"));
  }
}

TEST(Handshake, NamesTheFieldThatIsWrong) {
  EXPECT_THAT(Complaint("2|1|unix|/p|grpc"), HasSubstr("core version"));
  EXPECT_THAT(Complaint("1|3|unix|/p|grpc"), HasSubstr("protocol version \"3\""));
  EXPECT_THAT(Complaint("1|1|udp|/p|grpc"), HasSubstr("network"));
  EXPECT_THAT(Complaint("1|1|unix|p|grpc"), HasSubstr("whole path"));
  EXPECT_THAT(Complaint("1|1|unix|/p|netrpc"), HasSubstr("gRPC"));
  EXPECT_THAT(Complaint("1|1|unix|/p"), HasSubstr("gRPC"));
  EXPECT_THAT(Complaint("1|1|unix|/p|grpc|MIIB"), HasSubstr("TLS"));
}

TEST(Handshake, DialsALoopbackPort) {
  UniqueFd server(socket(AF_INET, SOCK_STREAM, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(server.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(getsockname(server.get(), reinterpret_cast<sockaddr*>(&address), &size), 0);
  const Handshake handshake{.ip = "127.0.0.1", .port = ntohs(address.sin_port)};
  EXPECT_THAT(std::string(Dial(handshake).status().message()), HasSubstr("does not listen"));
  ASSERT_EQ(listen(server.get(), 1), 0);
  EXPECT_TRUE(Dial(handshake).ok());
}

TEST(PluginOutput, FindsTheHandshakeWhereverTheBytesAreCut) {
  const string_view printed = "banner\n1|1|unix|/p|grpc|\n1|2|unix|/later|grpc\n";
  for (size_t cut = 0; cut <= printed.size(); ++cut) {
    PluginOutput output(std::make_shared<PluginLog>("test"));
    const auto early = output.Add(PluginOutput::kStdout, printed.substr(0, cut));
    const auto late = output.Add(PluginOutput::kStdout, printed.substr(cut));
    EXPECT_EQ(early.value_or("") + late.value_or(""), "1|1|unix|/p|grpc|");
  }
}

TEST(PluginOutput, KeepsTheStartOfAPanicAmongItsLastWords) {
  PluginOutput output(std::make_shared<PluginLog>("test"));
  output.Add(PluginOutput::kStderr, "panic: why\n");
  for (int i = 0; i < 20; ++i) output.Add(PluginOutput::kStderr, absl::StrCat("frame ", i, "\n"));
  EXPECT_THAT(output.LastWords(), testing::StartsWith("panic: why\n…\nframe 12\n"));
}

TEST(PluginOutput, ReadsLevels) {
  const LeveledLine json =
      ReadLogLine(R"({"@level":"warn","@message":"low","@timestamp":"x","n":1})");
  EXPECT_EQ(json.level, LogLevel::kWarn);
  EXPECT_EQ(json.text, "low n=1");
  EXPECT_EQ(ReadLogLine("[ERROR] gone").level, LogLevel::kError);
  EXPECT_EQ(ReadLogLine("{ not JSON").text, "{ not JSON");
}

}  // namespace
}  // namespace tau
