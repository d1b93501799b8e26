package main

import "testing"

func TestCountsWords(t *testing.T) {
	got, isError, err := plugin{}.ExecuteTool(t.Context(), "@TOOL@", `{"text": "one two  three"}`)
	if got != "3 words" || isError || err != nil {
		t.Errorf("got %q, %v, %v", got, isError, err)
	}
}
