// Command operator runs the controller in a namespace of the cluster that KUBECONFIG names, and prints what it does.
//
// "operator install NAMESPACE" starts from nothing. "operator resume NAMESPACE" goes on from there, so it can show what
// a newer operator does with the objects of an older one.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"

	"example.test/api"
	"example.test/controller"
)

type state struct {
	sites       api.SiteList
	deployments appsv1.DeploymentList
	configMaps  corev1.ConfigMapList
	secrets     corev1.SecretList
	accounts    corev1.ServiceAccountList
}

var (
	ctx       = context.Background()
	namespace = os.Args[2]
	cluster   client.Client
	// writes counts the requests that store something.
	writes int
)

type counting struct{ next http.RoundTripper }

func (c counting) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Method != http.MethodGet && !req.URL.Query().Has("dryRun") {
		writes++
	}
	return c.next.RoundTrip(req)
}

func main() {
	scheme, version := runtime.NewScheme(), schema.GroupVersion{Group: "example.test", Version: "v1"}
	check(errors.Join(corev1.AddToScheme(scheme), appsv1.AddToScheme(scheme)))
	scheme.AddKnownTypes(version, &api.Site{}, &api.SiteList{})
	metav1.AddToGroupVersion(scheme, version)
	server, err := config.GetConfig()
	check(err)
	server.Wrap(func(next http.RoundTripper) http.RoundTripper { return counting{next} })
	cluster, err = client.New(server, client.Options{Scheme: scheme})
	check(err)
	map[string]func(){"install": install, "resume": resume}[os.Args[1]]()
}

func install() {
	for _, name := range []string{"blog", "shop"} {
		check(cluster.Create(ctx, &api.Site{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
			Spec:       api.SiteSpec{Domain: name + ".example", Pages: map[string]string{"home": "one", "news": "one", "admin": "one"}},
		}))
	}
	pass("the first pass", controller.Named(cluster), "blog", true, nil)
	pass("the first pass", controller.Unnamed(cluster), "shop", true, nil)
	show()
}

func resume() {
	before := read()
	named, unnamed := controller.Named(cluster), controller.Unnamed(cluster)
	dropNews := func(site *api.Site) { delete(site.Spec.Pages, "news") }
	pass("nothing has changed", named, "blog", true, nil)
	fmt.Println("writes:", writes)
	pass("a page goes", named, "blog", true, dropNews)
	pass("a page goes", unnamed, "shop", false, dropNews) // what else it writes depends on whether it has taken a name
	show()
	after := read()
	for i, secret := range after.secrets.Items {
		fmt.Println(secret.Name, "has its password:", equality.Semantic.DeepEqual(secret.Data, before.secrets.Items[i].Data))
	}
	for i, now := range after.deployments.Items {
		was := before.deployments.Items[i]
		fmt.Println(now.Name, "keeps its pods:", now.UID == was.UID && equality.Semantic.DeepEqual(now.Spec, was.Spec))
	}

	check(cluster.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "blog-about"}}))
	pass("a page was made by hand", named, "blog", false, func(site *api.Site) { site.Spec.Pages["about"] = "one" })
	pass("a page changes", named, "blog", true, func(site *api.Site) { site.Spec.Pages["home"] = "two" })
	pass("the login goes", named, "blog", true, func(site *api.Site) { delete(site.Spec.Pages, "admin") })
	show()

	old := &read().sites.Items[0]
	moved := old.DeepCopyObject().(*api.Site)
	moved.Spec.Domain, moved.Spec.Pages["private"], moved.Status.Address = "elsewhere.example", "one", "elsewhere.example"
	fmt.Printf("%q\n%v\n%t\n", moved.DiffSpec(old), moved.ValidateUpdate(old), moved.EqualStatus(old))
}

func pass(title string, e *controller.Ensurer, name string, verbose bool, change func(*api.Site)) {
	site := &api.Site{}
	check(cluster.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, site))
	if change != nil {
		change(site)
		check(cluster.Update(ctx, site))
	}
	done, err := controller.Reconcile(ctx, e, site)
	fmt.Printf("%s, %s: error %v\n", name, title, err)
	for _, line := range done {
		if verbose {
			fmt.Println(" ", line)
		}
	}
}

func read() *state {
	var s state
	for _, list := range []client.ObjectList{&s.sites, &s.deployments, &s.configMaps, &s.secrets, &s.accounts} {
		check(cluster.List(ctx, list, client.InNamespace(namespace)))
	}
	return &s
}

func show() {
	s := read()
	fmt.Println("the cluster has:")
	for _, site := range s.sites.Items {
		fmt.Print("  Site ", site.Name, " at ", site.Status.Address)
		for _, c := range site.Status.Conditions {
			fmt.Print(", ", c.Type, " with ", c.Message)
		}
		fmt.Println()
	}
	for _, d := range s.deployments.Items {
		fmt.Print("  Deployment ", d.Name, " ", owners(&d))
		for _, c := range d.Spec.Template.Spec.Containers {
			fmt.Print(", ", c.Image)
		}
		fmt.Println()
	}
	for _, c := range s.configMaps.Items {
		fmt.Println("  ConfigMap", c.Name, c.Data, owners(&c))
	}
	for _, secret := range s.secrets.Items {
		fmt.Println("  Secret", secret.Name, owners(&secret))
	}
	for _, account := range s.accounts.Items {
		fmt.Println("  ServiceAccount", account.Name, owners(&account))
	}
}

func owners(obj client.Object) (names []string) {
	for _, ref := range obj.GetOwnerReferences() {
		names = append(names, ref.Name)
	}
	return names
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
