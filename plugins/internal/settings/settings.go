// Package settings reads a bundled plugin's block of config.yaml, with errors in the user's terms.
package settings

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"taud/sdk/api"
)

// Load decodes the plugin's block into a struct. A missing block leaves the struct as it is.
func Load(ctx context.Context, host api.Host, into any) error {
	block, found, err := host.GetConfig(ctx, "")
	if err != nil || !found {
		return err
	}
	return Decode([]byte(block), into)
}

// Decode fills a struct from a JSON object whose keys are its fields' tags, in any letter case.
// An unknown key is an error, since a misspelt setting would otherwise do nothing in silence.
func Decode(data []byte, into any) error {
	var keys map[string]json.RawMessage
	if json.Unmarshal(data, &keys) != nil {
		return errors.New("expected keys with values")
	}
	var known []string
	for _, field := range reflect.VisibleFields(reflect.TypeOf(into).Elem()) {
		known = append(known, field.Tag.Get("json"))
	}
	given := make([]bool, len(known))
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		index := slices.Index(known, strings.ToLower(key))
		if index < 0 {
			return fmt.Errorf("unknown key %q (the keys are %s)", key, strings.Join(known, ", "))
		}
		if given[index] {
			return fmt.Errorf("the key %q is given twice", key)
		}
		given[index] = true
		field := reflect.ValueOf(into).Elem().Field(index).Addr().Interface()
		if err := json.Unmarshal(keys[key], field); err != nil {
			return fmt.Errorf("%s: %w", key, explain(err))
		}
	}
	return nil
}

func explain(err error) error {
	var mismatch *json.UnmarshalTypeError
	if !errors.As(err, &mismatch) {
		return err
	}
	switch mismatch.Type.Kind() {
	case reflect.Bool:
		return errors.New("expected true or false")
	case reflect.Map, reflect.Struct:
		return errors.New("expected keys with values")
	}
	return errors.New("expected text")
}

// List is written as a list, or as its only item.
type List[T any] []T

func (l *List[T]) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) && string(data) != "null" {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]T)(l))
}
