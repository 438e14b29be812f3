package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator"
)

// parseAnywhere parses flags before, between and after the other arguments, and returns those.
func parseAnywhere(flags *flag.FlagSet, args []string) ([]string, error) {
	flags.SetOutput(io.Discard)
	var words []string
	for {
		if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
			return nil, err
		} else if err != nil {
			return nil, usageError{err}
		}
		if flags.NArg() == 0 {
			return words, nil
		}
		words, args = append(words, flags.Arg(0)), flags.Args()[1:]
	}
}

func formatFlag(flags *flag.FlagSet, markdown *bool) {
	flags.Func("format", "", func(format string) error {
		if format != "text" && format != "markdown" {
			return errors.New("write text or markdown")
		}
		*markdown = format == "markdown"
		return nil
	})
}

// nextOption finds the commas in controller-gen's headerFile="x",year=2026.
var nextOption = regexp.MustCompile(`,(headerFile|year|paths|policyDir|engineDir)=`)

// parseOptions reads package patterns and the options in controller-gen's style.
func parseOptions(words []string) (generator.Options, error) {
	var opts generator.Options
	for _, word := range words {
		for option := range strings.SplitSeq(nextOption.ReplaceAllString(word, "\x00$1="), "\x00") {
			name, value, isOption := strings.Cut(option, "=")
			switch {
			case option == "":
				return opts, errors.New("an argument is empty")
			case !isOption:
				opts.Patterns = append(opts.Patterns, option)
			case name == "paths":
				paths := splitPaths(value)
				if len(paths) == 0 {
					return opts, errors.New("paths= names no package; write paths=./... for all")
				}
				opts.Patterns = append(opts.Patterns, paths...)
			case name == "headerFile":
				opts.HeaderFile = unquote(value)
			case name == "year":
				opts.Year = unquote(value)
			case name == "policyDir":
				if opts.PolicyDir = unquote(value); opts.PolicyDir == "" {
					return opts, errors.New("policyDir= names no folder; write policyDir=config/policy")
				}
			case name == "engineDir":
				if opts.EngineDir = unquote(value); opts.EngineDir == "" {
					return opts, errors.New("engineDir= names no folder; write engineDir=internal/reconcilegen")
				}
			default:
				return opts, fmt.Errorf("unknown option %q; the options are paths=, headerFile=, year=, policyDir= and engineDir=", name+"=")
			}
		}
	}
	return opts, nil
}

// splitPaths reads both of controller-gen's forms of a list: a;b and {a, b}.
func splitPaths(value string) []string {
	value, separator := unquote(value), ";"
	if strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") {
		value, separator = value[1:len(value)-1], ","
	}
	var paths []string
	for path := range strings.SplitSeq(value, separator) {
		if path = unquote(path); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// unquote drops the quotes that reach us when no shell does, as in a go:generate line.
func unquote(value string) string {
	return strings.Trim(strings.TrimSpace(value), `"`)
}
