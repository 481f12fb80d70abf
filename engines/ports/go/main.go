// Command ports reads a task from its arguments, times it, and prints one line of JSON.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strconv"
	"time"
)

// Shorter work is repeated, so that the clock's resolution does not matter.
const leastTime = 20 * time.Millisecond

const usage = "usage: queens N | othello-perft POSITION DEPTH | othello-{search,game} POSITION DEPTH classic"

type outcome struct {
	Answer     int64   `json:"answer"`
	Nodes      int64   `json:"nodes"`
	Seconds    float64 `json:"seconds"`
	Iterations int     `json:"iterations"`
}

func parseNumber(text string, least, most int) (int, bool) {
	number, err := strconv.Atoi(text)
	return number, err == nil && least <= number && number <= most
}

func parseTask(args []string) (task func() outcome, ok bool) {
	run, leastDepth := perft, 0
	switch classic := len(args) == 4 && args[3] == "classic"; {
	case len(args) == 2 && args[0] == "queens":
		size, ok := parseNumber(args[1], 0, 32)
		return func() outcome { return queens(size) }, ok
	case len(args) == 3 && args[0] == "othello-perft":
	case classic && args[0] == "othello-search":
		run = search
	case classic && args[0] == "othello-game":
		run, leastDepth = game, 1
	default:
		return nil, false
	}
	p, isPosition := parsePosition(args[1])
	depth, isDepth := parseNumber(args[2], leastDepth, 255)
	return func() outcome { return run(p, depth) }, isPosition && isDepth
}

func main() {
	task, ok := parseTask(os.Args[1:])
	if !ok {
		fmt.Fprintln(os.Stderr, usage)
		os.Exit(2)
	}
	var result outcome
	var elapsed time.Duration
	iterations := 0
	for start := time.Now(); elapsed < leastTime; elapsed = time.Since(start) {
		result = task()
		iterations++
	}
	result.Seconds, result.Iterations = elapsed.Seconds()/float64(iterations), iterations
	if err := json.NewEncoder(os.Stdout).Encode(result); err != nil {
		log.Fatal(err)
	}
}
