package main

// queens counts the ways to place size queens, by backtracking a row at a time.
func queens(size int) outcome {
	var result outcome
	place(make([]int, 0, size), size, &result)
	return result
}

func place(columns []int, size int, result *outcome) {
	result.Nodes++
	if len(columns) == size {
		result.Answer++
		return
	}
	for column := 0; column < size; column++ {
		if isSafe(columns, column) {
			place(append(columns, column), size, result)
		}
	}
}

func isSafe(columns []int, column int) bool {
	for row, other := range columns {
		distance := len(columns) - row
		if other == column || other-column == distance || column-other == distance {
			return false
		}
	}
	return true
}
