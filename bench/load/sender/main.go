// Tablets whose open microphones send sound that is already encoded, which costs next to nothing.
//
// It reads one order a line, and writes a line when that is done. It ends with its input.
package main

import (
	"bufio"
	"encoding/json"
	"log"
	"math/rand/v2"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/livekit/protocol/livekit"
	"github.com/livekit/protocol/logger"
	lksdk "github.com/livekit/server-sdk-go/v2"
	"github.com/pion/webrtc/v4"
	"github.com/pion/webrtc/v4/pkg/media"
)

const packetLength = 20 * time.Millisecond

// With a token: join, and loop the packets. Without: play them once, in a room that is joined.
type order struct {
	Room    string
	URL     string   `json:"server_url"`
	Token   string   `json:"participant_token"`
	Packets [][]byte // Opus
}

type tablet struct {
	room    *lksdk.Room
	request chan [][]byte
}

func main() {
	lksdk.SetLogger(logger.GetDiscardLogger())
	runtime.GOMAXPROCS(1) // A second would mostly look for work.
	tablets := map[string]*tablet{}
	orders := json.NewDecoder(bufio.NewReader(os.Stdin))
	for {
		var next order
		if orders.Decode(&next) != nil {
			break
		}
		if next.Token != "" {
			tablets[next.Room] = join(next)
			tablets[next.Room].awaitAgent("listening")
		} else {
			tablets[next.Room].request <- next.Packets
			tablets[next.Room].awaitAgent("speaking")
		}
		os.Stdout.WriteString(next.Room + "\n")
	}
	for _, each := range tablets {
		each.room.Disconnect()
	}
}

func join(wanted order) *tablet {
	heard := make(chan struct{})
	callback := lksdk.NewRoomCallback()
	markHeard := sync.OnceFunc(func() { close(heard) })
	callback.OnLocalTrackSubscribed = func(*lksdk.LocalTrackPublication, *lksdk.LocalParticipant) { markHeard() }
	callback.OnTrackSubscribed = func(voice *webrtc.TrackRemote, _ *lksdk.RemoteTrackPublication, _ *lksdk.RemoteParticipant) {
		go discard(voice)
	}
	joined := &tablet{request: make(chan [][]byte)}
	joined.room = must(lksdk.ConnectToRoomWithToken(wanted.URL, wanted.Token, callback))
	opus := webrtc.RTPCodecCapability{MimeType: webrtc.MimeTypeOpus, ClockRate: 48000, Channels: 2}
	microphone := must(lksdk.NewLocalTrack(opus))
	options := &lksdk.TrackPublicationOptions{Source: livekit.TrackSource_MICROPHONE, DisableDTX: true}
	must(joined.room.LocalParticipant.PublishTrack(microphone, options))
	go joined.send(microphone, wanted.Packets)
	<-heard
	return joined
}

// Each has its own clock and its own place in the noise, as real devices do.
func (t *tablet) send(microphone *lksdk.LocalTrack, noise [][]byte) {
	var request [][]byte
	at := rand.IntN(len(noise))
	for range time.Tick(packetLength) {
		select {
		case request = <-t.request:
		default:
		}
		at = (at + 1) % len(noise)
		packet := noise[at]
		if len(request) > 0 {
			packet, request = request[0], request[1:]
		}
		if microphone.WriteSample(media.Sample{Data: packet, Duration: packetLength}, nil) != nil {
			return
		}
	}
}

func (t *tablet) awaitAgent(state string) {
	for range time.Tick(50 * time.Millisecond) {
		for _, who := range t.room.GetRemoteParticipants() {
			if who.Attributes()["lk.agent.state"] == state {
				return
			}
		}
	}
}

func discard(voice *webrtc.TrackRemote) {
	packet := make([]byte, 1500)
	for {
		if _, _, err := voice.Read(packet); err != nil {
			return
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
