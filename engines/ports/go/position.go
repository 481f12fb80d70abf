package main

import "strings"

const maxSize = 12

// A cell is empty or has a colour. Negating a colour gives its opponent.
type cell int8

const (
	white cell = -1
	empty cell = 0
	black cell = 1
)

type square struct{ row, column int }

func (s square) plus(step square) square {
	return square{s.row + step.row, s.column + step.column}
}

var directions = []square{{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}}

// A position holds the rules of Othello, on an array.
type position struct {
	cells [maxSize][maxSize]cell
	size  int
	side  cell
}

// parsePosition reads the squares in X, O and -, a space, and the side to move.
func parsePosition(text string) (p position, ok bool) {
	squares, side, _ := strings.Cut(text, " ")
	for p.size = 4; p.size < maxSize && p.size*p.size < len(squares); {
		p.size += 2
	}
	if p.size*p.size != len(squares) || strings.Trim(squares, "XO-") != "" || side != "X" && side != "O" {
		return p, false
	}
	cells := map[byte]cell{'X': black, 'O': white}
	p.side = cells[side[0]]
	for i := range squares {
		p.cells[i/p.size][i%p.size] = cells[squares[i]]
	}
	return p, true
}

func (p *position) has(s square) bool {
	return 0 <= s.row && s.row < p.size && 0 <= s.column && s.column < p.size
}

func (p *position) at(s square) cell {
	return p.cells[s.row][s.column]
}

// outflanked counts the discs that a disc of color on from would flip in one direction.
func (p *position) outflanked(from, step square, color cell) int {
	run := 0
	for s := from.plus(step); p.has(s) && p.at(s) != empty; s = s.plus(step) {
		if p.at(s) == color {
			return run
		}
		run++
	}
	return 0
}

func (p *position) isLegal(s square, color cell) bool {
	if p.at(s) != empty {
		return false
	}
	for _, step := range directions {
		if p.outflanked(s, step, color) > 0 {
			return true
		}
	}
	return false
}

// appendLegal appends the squares that color may play, from a1 row by row.
func (p *position) appendLegal(squares []square, color cell) []square {
	for row := 0; row < p.size; row++ {
		for column := 0; column < p.size; column++ {
			if s := (square{row, column}); p.isLegal(s, color) {
				squares = append(squares, s)
			}
		}
	}
	return squares
}

func (p *position) mobility(color cell) int {
	return len(p.appendLegal(make([]square, 0, 32), color))
}

func (p *position) count(color cell) int {
	total := 0
	for row := 0; row < p.size; row++ {
		for _, c := range p.cells[row][:p.size] {
			if c == color {
				total++
			}
		}
	}
	return total
}

// finalScore gives the empty squares to the winner.
func (p *position) finalScore() int {
	switch lead := p.count(p.side) - p.count(-p.side); {
	case lead > 0:
		return lead + p.count(empty)
	case lead < 0:
		return lead - p.count(empty)
	default:
		return 0
	}
}

func (p *position) afterPassing() position {
	return position{p.cells, p.size, -p.side}
}

func (p *position) afterPlacing(s square) position {
	next := p.afterPassing()
	next.cells[s.row][s.column] = p.side
	for _, step := range directions {
		for k := p.outflanked(s, step, p.side); k > 0; k-- {
			next.cells[s.row+k*step.row][s.column+k*step.column] = p.side
		}
	}
	return next
}
