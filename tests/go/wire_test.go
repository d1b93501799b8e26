// Package contract checks the plugin contract from outside taud: its numbers, and both SDKs under
// the real go-plugin client.
package contract

import (
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

// Existing plugin binaries are compiled against these tables. They were typed from what those
// binaries speak, not from proto/: when the two disagree, proto/ is wrong. A field with no type is
// a string.
var pinnedMessages = map[string]string{
	"GetMetadataRequest":      "",
	"GetMetadataResponse":     "1 name, 2 commands []Command, 3 docs",
	"GetCapabilitiesRequest":  "",
	"GetCapabilitiesResponse": "1 capabilities []",
	"InitRequest":             "1 host_broker_id uint32, 2 plugin_name",
	"InitResponse":            "",
	"GetToolsRequest":         "",
	"GetToolsResponse":        "1 tools []ToolDefinition",
	"ExecuteToolRequest":      "1 tool_name, 2 arguments",
	"ExecuteToolResponse":     "1 content, 2 is_error bool",
	"RunCommandRequest":       "1 name, 2 args",
	"RunCommandResponse":      "1 output, 2 view View",
	"ReloadRequest":           "",
	"ReloadResponse":          "1 diagnostics []Diagnostic, 2 commands []Command",
	"DispatchEventRequest":    "1 event, 2 session_id, 3 payload EventPayload",
	"DispatchEventResponse":   "1 response EventResponse",
	"LogRequest":              "1 entry LogEntry",
	"LogResponse":             "",

	"GetConfigRequest":           "1 plugin_name, 2 key",
	"GetConfigResponse":          "1 value, 2 found bool",
	"SetConfigRequest":           "1 plugin_name, 2 key, 3 value",
	"SetConfigResponse":          "",
	"GetSessionStateRequest":     "1 session_id",
	"GetSessionStateResponse":    "1 state_json, 2 found bool",
	"GetAvailableModelsRequest":  "",
	"GetAvailableModelsResponse": "1 models []",
	"NotifyRequest":              "1 level, 2 message",
	"NotifyResponse":             "",
	"ConfirmRequest":             "1 title, 2 description",
	"ConfirmResponse":            "1 confirmed bool, 2 canceled bool",
	"InputRequest":               "1 title, 2 placeholder",
	"InputResponse":              "1 value, 2 canceled bool",
	"RenderViewRequest":          "1 plugin_name, 2 view View",
	"RenderViewResponse":         "",
	"CloseViewRequest":           "1 plugin_name, 2 view_id",
	"CloseViewResponse":          "",

	"Command":        "1 name, 2 description, 3 extension_name, 4 subcommands []Command, 5 args_hint",
	"Diagnostic":     "1 path, 2 extension_name, 3 severity, 4 message",
	"ToolDefinition": "1 name, 2 description, 3 input_schema",
	"LogEntry":       "1 level, 2 message, 3 fields map<string,string>",
	"EventResponse": "1 inject_messages [], 2 remove_message_indices []int32, 3 inject_system_prompt, " +
		"4 modified_tool_arguments, 5 block_tool_execution bool, 6 block_reason, 7 modified_tool_result, " +
		"8 add_headers map<string,string>, 9 modified_model_id, 10 diagnostics []Diagnostic, " +
		"11 suppress_default bool; 12 reserved",
	"EventPayload": "oneof kind: 1 session SessionEventPayload, 2 context ContextPayload, " +
		"3 before_llm_call BeforeLLMCallPayload, 4 after_llm_call AfterLLMCallPayload, " +
		"5 before_tool_exec ToolCallPayload, 6 after_tool_exec ToolResultPayload, " +
		"7 message_delta MessageDeltaPayload, 8 turn TurnPayload, 9 compaction CompactionPayload",
	"SessionEventPayload":  "1 session_id, 2 model_id, 3 provider",
	"ContextPayload":       "1 messages []",
	"BeforeLLMCallPayload": "1 model_id, 2 messages [], 3 headers map<string,string>, 4 parameters",
	"AfterLLMCallPayload":  "1 model_id, 2 finish_reason, 3 usage",
	"ToolCallPayload":      "1 tool_name, 2 arguments, 3 call_id",
	"ToolResultPayload":    "1 tool_name, 2 arguments, 3 result, 4 is_error bool, 5 call_id, 6 duration",
	"MessageDeltaPayload":  "1 role, 2 delta, 3 snapshot",
	"TurnPayload":          "1 direction, 2 turn_number int32",
	"CompactionPayload":    "1 direction, 2 message_count_before int32, 3 message_count_after int32",

	"View":       "1 id, 2 title, 3 widgets []Widget, 4 style Style",
	"Style":      "1 tone Style.Tone, 2 fg_hex, 3 bg_hex, 4 bold bool, 5 dim bool, 6 italic bool, 7 underline bool",
	"Style.Tone": "0 TONE_DEFAULT, 1 TONE_INFO, 2 TONE_SUCCESS, 3 TONE_WARN, 4 TONE_ERROR, 5 TONE_MUTED",
	"Widget": "oneof kind: 1 text TextWidget, 2 stack StackWidget, 3 key_value KeyValueWidget, 4 list ListWidget, " +
		"5 table TableWidget, 6 progress ProgressWidget, 7 divider DividerWidget, 8 status StatusWidget",
	"TextWidget":            "1 text, 2 style Style",
	"StackWidget":           "1 direction StackWidget.Direction, 2 children []Widget, 3 gap int32",
	"StackWidget.Direction": "0 DIRECTION_VERTICAL, 1 DIRECTION_HORIZONTAL",
	"KeyValueWidget":        "1 entries []KeyValueWidget.Entry",
	"KeyValueWidget.Entry":  "1 key, 2 value, 3 value_style Style",
	"ListWidget":            "1 items [], 2 ordered bool, 3 style Style",
	"TableWidget":           "1 headers [], 2 rows []TableWidget.Row",
	"TableWidget.Row":       "1 cells []",
	"ProgressWidget":        "1 label, 2 fraction double, 3 style Style",
	"DividerWidget":         "1 label",
	"StatusWidget":          "1 state StatusWidget.State, 2 label, 3 detail",
	"StatusWidget.State":    "0 STATE_NEUTRAL, 1 STATE_RUNNING, 2 STATE_SUCCESS, 3 STATE_FAILED",
}

var pinnedServices = map[string]string{
	"ExtensionService": "GetMetadata GetCapabilities Init GetTools ExecuteTool RunCommand Reload DispatchEvent Log",
	"HostService": "GetConfig SetConfig GetSessionState GetAvailableModels Notify Log Confirm Input " +
		"RenderView CloseView",
}

var pinnedGoPlugin = map[string]string{
	"/grpc.health.v1.Health/Check":      "HealthCheckRequest -> HealthCheckResponse",
	"HealthCheckRequest":                "1 service",
	"HealthCheckResponse":               "1 status HealthCheckResponse.ServingStatus",
	"HealthCheckResponse.ServingStatus": "0 UNKNOWN, 1 SERVING, 2 NOT_SERVING",
	"/plugin.GRPCBroker/StartStream":    "stream ConnInfo -> stream ConnInfo",
	"ConnInfo":                          "1 service_id uint32, 2 network, 3 address; 4 reserved",
	"/plugin.GRPCStdio/StreamStdio":     "Empty -> stream StdioData",
	"StdioData":                         "1 channel StdioData.Channel, 2 data bytes",
	"StdioData.Channel":                 "0 INVALID, 1 STDOUT, 2 STDERR",
	"/plugin.GRPCController/Shutdown":   "Empty -> Empty",
	"Empty":                             "",
}

func TestPluginProtosMatchExistingBinaries(t *testing.T) {
	pinned := maps.Clone(pinnedMessages)
	for service, methods := range pinnedServices {
		for method := range strings.FieldsSeq(methods) {
			pinned["/tau.plugin.v1."+service+"/"+method] = method + "Request -> " + method + "Response"
		}
	}
	compare(t, pinned, describe(t, "tau/plugin/v1/extension.proto", "tau/plugin/v1/host.proto", "tau/plugin/v1/view.proto"))
}

func TestGoPluginProtosMatchTheLibrary(t *testing.T) {
	compare(t, pinnedGoPlugin, describe(t, "goplugin/plugin.proto", "goplugin/health.proto"))
}

func compare(t *testing.T, pinned, actual outline) {
	for name, want := range pinned {
		if got, ok := actual[name]; !ok || got != want {
			t.Errorf("%s (present: %v)\n got: %s\nwant: %s", name, ok, got, want)
		}
	}
	for name := range actual {
		if _, ok := pinned[name]; !ok {
			t.Errorf("%s is not pinned", name)
		}
	}
}

// outline holds each message, enum and method path, in the notation of the tables above.
type outline map[string]string

func describe(t *testing.T, paths ...string) outline {
	encoded, err := exec.Command("protoc", append([]string{"-I../../proto", "-o/dev/stdout"}, paths...)...).Output()
	check(t, err)
	var set descriptorpb.FileDescriptorSet
	check(t, proto.Unmarshal(encoded, &set))
	files, err := protodesc.NewFiles(&set)
	check(t, err)

	o := outline{}
	for file := range files.RangeFiles {
		o.addTypes(file.Messages(), file.Enums())
		for _, service := range items(file.Services()) {
			for _, method := range items(service.Methods()) {
				stream := map[bool]string{true: "stream "}
				o[fmt.Sprintf("/%s/%s", service.FullName(), method.Name())] = fmt.Sprintf("%s%s -> %s%s",
					stream[method.IsStreamingClient()], localName(method.Input()),
					stream[method.IsStreamingServer()], localName(method.Output()))
			}
		}
	}
	return o
}

func (o outline) addTypes(messages protoreflect.MessageDescriptors, enums protoreflect.EnumDescriptors) {
	for _, enum := range items(enums) {
		var values []string
		for _, value := range items(enum.Values()) {
			values = append(values, fmt.Sprintf("%d %s", value.Number(), value.Name()))
		}
		o[localName(enum)] = strings.Join(values, ", ")
	}
	for _, message := range slices.DeleteFunc(items(messages), protoreflect.MessageDescriptor.IsMapEntry) {
		var fields []string
		for _, field := range items(message.Fields()) {
			fields = append(fields, strings.TrimSpace(fmt.Sprintf("%d %s %s", field.Number(), field.Name(), typeName(field))))
		}
		text := strings.Join(fields, ", ")
		for _, oneof := range items(message.Oneofs()) {
			if oneof.Fields().Len() == len(fields) {
				text = fmt.Sprintf("oneof %s: %s", oneof.Name(), text)
			}
		}
		for _, reserved := range items(message.ReservedRanges()) {
			text += fmt.Sprintf("; %d reserved", reserved[0])
		}
		o[localName(message)] = text
		o.addTypes(message.Messages(), message.Enums())
	}
}

func typeName(field protoreflect.FieldDescriptor) string {
	name := strings.TrimPrefix(field.Kind().String(), "string")
	switch {
	case field.IsMap():
		return fmt.Sprintf("map<%s,%s>", field.MapKey().Kind(), field.MapValue().Kind())
	case field.Message() != nil:
		name = localName(field.Message())
	case field.Enum() != nil:
		name = localName(field.Enum())
	}
	if field.IsList() {
		return "[]" + name
	}
	return name
}

func localName(d protoreflect.Descriptor) string {
	return strings.TrimPrefix(string(d.FullName()), string(d.ParentFile().Package())+".")
}

func items[T any](list interface {
	Len() int
	Get(int) T
}) (all []T) {
	for i := range list.Len() {
		all = append(all, list.Get(i))
	}
	return all
}
