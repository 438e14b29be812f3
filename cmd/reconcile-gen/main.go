// Command reconcile-gen generates EqualSpec, MergeInto, DiffSpec and ValidateUpdate for Kubernetes API types.
// Run it with --help for its usage.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/reconcilegen/reconcile-gen/generator"
)

const usage = `reconcile-gen writes EqualSpec, MergeInto, DiffSpec and ValidateUpdate into
zz_generated.reconcile.go, for each type that is marked "// +reconcile:generate".
Their helpers go into zz_generated.reconcile_support.go.

Usage:
  reconcile-gen [--verify] [headerFile=FILE] [year=YEAR] [policyDir=DIR] [engineDir=DIR]
                [paths=PACKAGES] [packages]
  reconcile-gen explain [--format text|markdown] [--path PATH] [package] Type
  reconcile-gen markers [--format text|markdown]

Generating:
  packages          folders or import paths, by default "."; "./..." includes nested modules
  paths=PACKAGES    the same, as controller-gen takes them: paths=./... or paths="./a;./b"
  headerFile=FILE   a comment, such as a licence, for the top of each file
  year=YEAR         replaces the word YEAR in that comment
  policyDir=DIR     the folder for the admission policies of types marked "// +reconcile:policy"
  engineDir=DIR     the folder for one engine that all packages with "// +reconcile:ensure" share;
                    by default each gets its own, in internal/reconcilegen below it
  --verify          write nothing; print a diff of stale, missing and orphaned files

Commands:
  explain           print the rules of each field of a selected type, and their origins
    --path PATH     only the fields at and below PATH, such as spec.template
    --format FORM   markdown gives a table of what can be changed after creation
  markers           print the reference of all markers

  --version         print the version
  --help            print this text

Exit status: 0 fine, 1 stale output or bad input, 2 bad usage.
`

// usageError is a mistake on the command line.
type usageError struct{ error }

func main() {
	err := run(os.Args[1:])
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(usage)
	case errors.As(err, &usageError{}):
		fmt.Fprintf(os.Stderr, "reconcile-gen: %v\nRun \"reconcile-gen --help\" for usage.\n", err)
		os.Exit(2)
	case err != nil:
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) > 0 {
		switch args[0] {
		case "explain":
			return explain(args[1:])
		case "markers":
			return markers(args[1:])
		case "help":
			return flag.ErrHelp
		}
	}
	return generate(args)
}

func generate(args []string) error {
	var flags flag.FlagSet
	verify := flags.Bool("verify", false, "")
	version := flags.Bool("version", false, "")
	words, err := parseAnywhere(&flags, args)
	if err != nil {
		return err
	}
	if *version {
		info, _ := debug.ReadBuildInfo()
		fmt.Println("reconcile-gen", info.Main.Version)
		return nil
	}
	opts, err := parseOptions(words)
	if err != nil {
		return usageError{err}
	}
	opts.Notices = os.Stderr
	if *verify {
		return generator.Verify(os.Stdout, opts)
	}
	return generator.Generate(opts)
}

func explain(args []string) error {
	var opts generator.ExplainOptions
	var flags flag.FlagSet
	flags.StringVar(&opts.Path, "path", "", "")
	formatFlag(&flags, &opts.Markdown)
	words, err := parseAnywhere(&flags, args)
	if err != nil {
		return err
	}
	switch len(words) {
	case 1:
		opts.Type = words[0]
	case 2:
		opts.Package, opts.Type = words[0], words[1]
	default:
		return usageError{errors.New("explain takes a type, or a package and a type")}
	}
	return generator.Explain(os.Stdout, opts)
}

func markers(args []string) error {
	var markdown bool
	var flags flag.FlagSet
	formatFlag(&flags, &markdown)
	words, err := parseAnywhere(&flags, args)
	if err != nil {
		return err
	}
	if len(words) > 0 {
		return usageError{fmt.Errorf("markers takes no arguments, but got %q", words[0])}
	}
	return generator.Markers(os.Stdout, markdown)
}
