// Command functions prints what the four generated functions make of some changes.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"example.test/api"
	"example.test/controller"
)

func main() {
	database := functions[api.Database]{
		equal:    func(live, desired *api.Database) bool { return desired.EqualSpec(live) },
		merge:    func(live, desired *api.Database) bool { return desired.MergeInto(live) },
		diff:     func(live, desired *api.Database) []string { return desired.DiffSpec(live) },
		validate: func(oldObj, newObj *api.Database) field.ErrorList { return newObj.ValidateUpdate(oldObj) },
	}
	database.try(`engine: a`, `engine: b`)
	database.try(`zone: a`, `zone: b`)
	database.try(`{spec: {zone: a}, status: {placed: true}}`, `zone: b`)
	database.try(`{metadata: {labels: {a: x, b: x}}}`, `{metadata: {labels: {a: z}}}`)
	database.try(`port: 5432, adminPort: 5433`, ``)
	database.try(`port: 6000, adminPort: 6001`, `port: 6000`)
	database.try(`port: 6000, adminPort: 6001`, `port: 7000`)
	database.try(`password: old`, `password: new`)
	database.try(``, `address: a`)
	database.try(`address: a`, ``)
	database.try(`address: a`, `address: b`)
	database.try(`keyName: a`, `keyName: b`)
	database.try(`keyName: a`, ``)
	database.try(`size: 1Gi`, `size: 1024Mi`)
	database.try(`size: 1Gi`, `size: 2Gi`)
	database.try(`size: 2Gi`, `size: 1Gi`)
	database.try(`note: a`, `note: b`)
	database.try(`replicas: 3`, ``)
	database.try(`replicas: 3, paused: true`, `paused: true`)
	database.try(`backup: {bucket: a, schedule: a, window: a}`, `backup: {}`)
	database.try(`backup: {bucket: a}`, `backup: {bucket: b}`)
	database.try(`users: [{name: a}, {name: b}]`, `users: [{name: b}, {name: a, admin: true}, {name: a, host: h}]`)
	database.try(`users: [{name: a}, {name: b}]`, `users: [{name: b}]`)
	database.try(`peers: [{name: a}, {name: b}]`, `peers: [{name: b}, {name: a}]`)
	database.try(`peers: [{name: a}]`, `peers: [{name: a, host: h, admin: true}]`)
	database.try(`networks: [a, b]`, `networks: [b, a]`)
	database.try(`networks: [a, b]`, `networks: [b]`)
	database.try(`networks: [a]`, `networks: [b, a]`)
	database.try(`settings: {a: x, b: x}`, `settings: {b: z, c: z}`)
	database.try(`tagged: {surge: 25%, class: fast, config: {a: 1}}`, `tagged: {config: {a: 1.0}}`)
	database.try(`tagged: {region: a, owner: a, tier: a}`, `tagged: {region: b, owner: b, tier: b}`)
	database.try(`tagged: {region: a, owner: a, tier: a}`, ``)
	database.try(`tagged: {readers: [{name: a}]}`, `tagged: {readers: [{name: a, host: h}]}`)

	alias := functions[api.Database]{
		controller.DatabaseEqualSpec, controller.DatabaseMergeInto, controller.DatabaseDiffSpec, controller.DatabaseValidateUpdate,
	}
	alias.try(`engine: a, size: 2Gi`, `engine: b, size: 1Gi`)

	service := functions[controller.Service]{
		controller.ServiceEqualSpec, controller.ServiceMergeInto, controller.ServiceDiffSpec, controller.ServiceValidateUpdate,
	}
	const stored = `type: ClusterIP, clusterIP: 10.0.0.1, sessionAffinity: None, ports: [{name: a, port: 80, targetPort: 80, protocol: TCP}]`
	service.try(stored, `ports: [{name: a, port: 80}]`)
	service.try(stored, `ports: [{name: a, port: 81}]`)
	service.try(stored, `clusterIP: 10.0.0.2, ports: [{name: a, port: 80}]`)

	job := functions[controller.Job]{controller.JobEqualSpec, controller.JobMergeInto, controller.JobDiffSpec, controller.JobValidateUpdate}
	const running = `backoffLimit: 6, template: {spec: {containers: [{name: a, image: "a:1", imagePullPolicy: IfNotPresent, resources: {limits: {cpu: 1}}}]}}`
	job.try(running, `template: {spec: {containers: [{name: a, image: "a:1"}]}}`)
	job.try(running, `backoffLimit: 2, template: {spec: {containers: [{name: a, image: "a:2"}]}}`)
}

type functions[T any] struct {
	equal, merge func(live, desired *T) bool
	diff         func(live, desired *T) []string
	validate     func(oldObj, newObj *T) field.ErrorList
}

// try takes live and desired, each as an object in braces or as the fields of its spec.
func (f functions[T]) try(liveText, desiredText string) {
	live, desired, merged := decode[T](liveText), decode[T](desiredText), decode[T](liveText)
	fmt.Printf("%T %s | %s\n", *live, liveText, desiredText)
	fmt.Println("  EqualSpec:", f.equal(live, desired))
	for _, line := range f.diff(live, desired) {
		fmt.Println("  DiffSpec:", line)
	}
	if f.merge(merged, desired) {
		document, err := json.Marshal(merged)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("  MergeInto: %s\n", document)
	}
	for _, err := range f.validate(live, merged) {
		fmt.Println("  ValidateUpdate:", err)
	}
}

func decode[T any](text string) *T {
	if !strings.HasPrefix(text, "{") {
		text = "{spec: {" + text + "}}"
	}
	obj := new(T)
	if err := yaml.UnmarshalStrict([]byte(text), obj); err != nil {
		log.Fatal(err)
	}
	return obj
}
