// The Go host that taud is measured against, on go-plugin with its default settings. Like the Go
// Tau, it starts plugins one after another and sends an event to at most eight at once.
//
// Usage: baseline [-unlimited] CONFIG_DIR. It speaks the protocol of bench/driver/main.cc.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"taud/sdk/api"
)

const eventTimeout = 10 * time.Second

// extension is the host's side of one plugin.
type extension struct {
	plugin.NetRPCUnsupportedPlugin
	api.ExtensionServiceClient
	broker *plugin.GRPCBroker
}

func (e *extension) GRPCServer(*plugin.GRPCBroker, *grpc.Server) error { return errors.ErrUnsupported }

func (e *extension) GRPCClient(_ context.Context, broker *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	e.ExtensionServiceClient, e.broker = api.NewExtensionServiceClient(conn), broker
	return e, nil
}

func (e *extension) start(path string) error {
	connection, err := plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  plugin.HandshakeConfig{ProtocolVersion: 2, MagicCookieKey: "TAU_PLUGIN", MagicCookieValue: "tau"},
		Plugins:          plugin.PluginSet{"extension": e},
		Cmd:              exec.Command(path),
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Logger:           hclog.NewNullLogger(),
		Managed:          true,
	}).Client()
	if err != nil {
		return err
	}
	if _, err := connection.Dispense("extension"); err != nil {
		return err
	}
	id := e.broker.NextId()
	go e.broker.AcceptAndServe(id, func(options []grpc.ServerOption) *grpc.Server {
		server := grpc.NewServer(options...)
		api.RegisterHostServiceServer(server, api.UnimplementedHostServiceServer{})
		return server
	})
	ctx := context.Background()
	metadata, metadataErr := e.GetMetadata(ctx, &api.GetMetadataRequest{})
	_, capabilitiesErr := e.GetCapabilities(ctx, &api.GetCapabilitiesRequest{})
	_, initErr := e.Init(ctx, &api.InitRequest{HostBrokerId: id, PluginName: metadata.GetName()})
	_, toolsErr := e.GetTools(ctx, &api.GetToolsRequest{})
	return errors.Join(metadataErr, capabilitiesErr, initErr, toolsErr)
}

// forEach runs task for each index, at most limit at once.
func forEach(count, limit int, task func(int) error) error {
	errs := make([]error, count)
	slots := make(chan struct{}, limit)
	var running sync.WaitGroup
	for i := range count {
		slots <- struct{}{}
		running.Go(func() {
			errs[i] = task(i)
			<-slots
		})
	}
	running.Wait()
	return errors.Join(errs...)
}

func dispatch(extensions []extension, limit int, messages []string) error {
	request := &api.DispatchEventRequest{Event: "context", SessionId: "bench", Payload: &api.EventPayload{
		Kind: &api.EventPayload_Context{Context: &api.ContextPayload{Messages: messages}},
	}}
	return forEach(len(extensions), limit, func(i int) error {
		ctx, cancel := context.WithTimeout(context.Background(), eventTimeout)
		defer cancel()
		_, err := extensions[i].DispatchEvent(ctx, request)
		return err
	})
}

func serve(configDir string, unlimited bool) error {
	defer plugin.CleanupClients()
	folder := filepath.Join(configDir, "plugins")
	files, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	startLimit, eventLimit := 1, 8
	if unlimited {
		startLimit, eventLimit = len(files), len(files)
	}
	extensions := make([]extension, len(files))
	start := func(i int) error { return extensions[i].start(filepath.Join(folder, files[i].Name())) }
	if err := forEach(len(files), startLimit, start); err != nil {
		return err
	}
	fmt.Println(len(files))

	for {
		var rounds, count, size int
		if _, err := fmt.Scan(&rounds, &count, &size); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		messages := make([]string, count)
		for i := range messages {
			messages[i] = strings.Repeat("x", size)
		}
		seconds := make([]float64, rounds)
		for i := range seconds {
			began := time.Now()
			if err := dispatch(extensions, eventLimit, messages); err != nil {
				return err
			}
			seconds[i] = time.Since(began).Seconds()
		}
		if err := json.NewEncoder(os.Stdout).Encode(seconds); err != nil {
			return err
		}
	}
}

func main() {
	unlimited := flag.Bool("unlimited", false, "start all plugins at once, and send an event to all at once")
	flag.Parse()
	if err := serve(flag.Arg(0), *unlimited); err != nil {
		log.Fatal(err)
	}
}
