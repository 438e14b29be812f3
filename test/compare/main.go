// Command compare runs the convergence cases on a real API server with six ways of reconciling, and
// prints how each does as a Markdown table.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/compare/shared"
	"github.com/reconcilegen/reconcile-gen/test/ensure/harness"
	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

func main() {
	verbose := flag.Bool("v", false, "list each wrong result and needless write")
	flag.Parse()
	details := io.Discard
	if *verbose {
		details = os.Stderr
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Stdout, details)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "compare:", err)
		os.Exit(1)
	}
}

type method struct {
	name string
	new  func(client.Client) cases.Reconcile
}

func run(ctx context.Context, out, details io.Writer) (err error) {
	all, err := cases.Builtin()
	if err != nil {
		return err
	}
	server, err := harness.Start(ctx, apiserver.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Stop()) }()

	fmt.Fprintf(out, "%d cases on kube-apiserver 1.%d\n\n", len(all), server.Minor)
	fmt.Fprintln(out, "| Method | Right results | Cases with needless writes | Needless writes |\n|---|---:|---:|---:|")
	for _, m := range []method{
		{"`CreateOrUpdate`", createOrUpdate},
		{"`DeepDerivative`, then update", deepDerivative},
		{"mergo, then update", mergeWithOverride},
		{"Server-side apply", serverSideApply},
		{"`Ensure` with `shared`", shared.Ensure},
		{"`Ensure`", harness.Ensure},
	} {
		var right, noisy, writes int
		for _, c := range all {
			result, err := cases.Runner{Server: server.Server, New: acceptingRefusals(m.new, c), Admit: server.SetRule}.Run(ctx, c)
			// A method that cannot create the object ends the case early, with a wrong result.
			if err != nil && (len(result.Wrong) == 0 || !apierrors.IsNotFound(err)) {
				return fmt.Errorf("%s: %s: %w", m.name, c.Name, err)
			}
			if len(result.Wrong) == 0 {
				right++
			}
			if writes += result.NeedlessWrites; result.NeedlessWrites > 0 {
				noisy++
			}
			for _, line := range slices.Concat(result.Wrong, result.Needless) {
				fmt.Fprintf(details, "%s: %s: %s\n", m.name, c.Name, line)
			}
		}
		fmt.Fprintf(out, "| %s | %d | %d | %d |\n", m.name, right, noisy, writes)
	}
	return nil
}

// acceptingRefusals counts the server's rejection as the refusal that a case wants, whatever path it names.
func acceptingRefusals(method func(client.Client) cases.Reconcile, c cases.Case) func(client.Client) cases.Reconcile {
	i := slices.IndexFunc(c.Steps, func(step cases.Step) bool { return step.Refused != "" })
	return func(counted client.Client) cases.Reconcile {
		reconcile := method(counted)
		return func(ctx context.Context, desired client.Object) error {
			err := reconcile(ctx, desired)
			if i >= 0 && apierrors.IsInvalid(err) {
				return fmt.Errorf("%s: %w", c.Steps[i].Refused, err)
			}
			return err
		}
	}
}
