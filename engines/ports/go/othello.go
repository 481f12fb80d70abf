package main

const (
	finished  = 1000
	unbounded = 1_000_000
)

// edgeRun counts the discs in an unbroken run from a corner. A full edge is seen from both its
// corners, so each counts its own half.
func edgeRun(p *position, corner, step square) int {
	run := 0
	for s := corner; p.has(s) && p.at(s) == p.at(corner); s = s.plus(step) {
		run++
	}
	if run == p.size {
		return run / 2
	}
	return run
}

// material is 20 a corner, 10 a stable edge disc and 1 a disc.
func material(p *position, color cell) int {
	last := p.size - 1
	total := p.count(color)
	for _, corner := range [...]square{{0, 0}, {0, last}, {last, 0}, {last, last}} {
		if p.at(corner) == color {
			across := edgeRun(p, corner, square{0, 1 - 2*corner.column/last})
			down := edgeRun(p, corner, square{1 - 2*corner.row/last, 0})
			total += 20 + 10*(across+down-1)
		}
	}
	return total
}

func evaluate(p *position) int {
	own, other := p.mobility(p.side), p.mobility(-p.side)
	if own == 0 && other == 0 {
		return finished * p.finalScore()
	}
	return material(p, p.side) + own - material(p, -p.side) - other
}

func leaves(p position, depth int, nodes *int64) int64 {
	*nodes++
	if depth == 0 {
		return 1
	}
	squares := p.appendLegal(make([]square, 0, 32), p.side)
	if len(squares) == 0 {
		if p.mobility(-p.side) == 0 {
			return 1
		}
		return leaves(p.afterPassing(), depth-1, nodes)
	}
	var total int64
	for _, s := range squares {
		total += leaves(p.afterPlacing(s), depth-1, nodes)
	}
	return total
}

// alphaBeta is fail-soft negamax. A pass costs no depth.
func alphaBeta(p position, depth, alpha, beta int, nodes *int64) (best int, choice square) {
	*nodes++
	if depth == 0 {
		return evaluate(&p), choice
	}
	squares := p.appendLegal(make([]square, 0, 32), p.side)
	if len(squares) == 0 {
		if p.mobility(-p.side) == 0 {
			return finished * p.finalScore(), choice
		}
		reply, _ := alphaBeta(p.afterPassing(), depth, -beta, -alpha, nodes)
		return -reply, choice
	}
	best = -unbounded
	for _, s := range squares {
		if reply, _ := alphaBeta(p.afterPlacing(s), depth-1, -beta, -alpha, nodes); -reply > best {
			best, choice = -reply, s
		}
		if best >= beta {
			break
		}
		if best > alpha {
			alpha = best
		}
	}
	return best, choice
}

func perft(p position, depth int) (result outcome) {
	result.Answer = leaves(p, depth, &result.Nodes)
	return result
}

func search(p position, depth int) (result outcome) {
	value, _ := alphaBeta(p, depth, -unbounded, unbounded, &result.Nodes)
	result.Answer = int64(value)
	return result
}

func game(p position, depth int) (result outcome) {
	first := p.side
	for p.mobility(black) > 0 || p.mobility(white) > 0 {
		if p.mobility(p.side) == 0 {
			p = p.afterPassing()
		}
		_, choice := alphaBeta(p, depth, -unbounded, unbounded, &result.Nodes)
		p = p.afterPlacing(choice)
	}
	p.side = first
	result.Answer = int64(p.finalScore())
	return result
}
