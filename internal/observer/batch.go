package observer

// batch is the turns of one call, with each session's turns together and in order.
type batch []*turn

// queue holds the turns that no call has taken yet, newest session first.
type queue []*turn

// take removes the turns that fit in size bytes, and always at least one.
func (q *queue) take(size int) batch {
	n := 0
	for n < len(*q) {
		if size -= len((*q)[n].line(n)); size < 0 && n > 0 {
			break
		}
		n++
	}
	b := batch((*q)[:n:n])
	*q = (*q)[n:]
	return b
}

// putBack makes a batch's turns the next to be taken.
func (q *queue) putBack(b batch) { *q = append(queue(b), *q...) }

// size is the bytes that the batch's turns take in a prompt.
func (b batch) size() int {
	size := 0
	for i, t := range b {
		size += len(t.line(i))
	}
	return size
}
