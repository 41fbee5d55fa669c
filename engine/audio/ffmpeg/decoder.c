// FFmpeg as a WASM module that turns any recording into 16 kHz float samples, a few at a time.
// One instance reads the parts of one recording in turn, and is then thrown away.

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libswresample/swresample.h>

#define EXPORT(name) __attribute__((export_name(#name))) name
#define IMPORT(name) __attribute__((import_module("host"), import_name(#name))) name

enum { RATE = 16000, READ_BYTES = 32768, OUT_FRAMES = 4096, MAX_CHANNELS = 8 };
enum { NOT_RECOGNISED = -1, NO_AUDIO_STREAM = -2, UNSUPPORTED_CODEC = -3, UNSUPPORTED_LAYOUT = -4, FINISHED = -5 };
// Work is counted in decoded samples. These take about as long as that many of them.
enum { PART_WORK = 20000, PACKET_WORK = 100, FILTER_TAP_WORK = 4 };

int IMPORT(read_bytes)(uint8_t *into, int position, int count);

static AVFormatContext *format;
static AVCodecContext *codec;
static AVStream *stream;
static AVPacket *packet;
static AVFrame *frame, *shape;
static SwrContext *resampler;
static AVChannelLayout layout;
static int position, size, ended;
static int lowest_rate, highest_rate;
static double work, most_work;
static AVIOContext *input;
static float samples[OUT_FRAMES * MAX_CHANNELS];

static int read_input(void *opaque, uint8_t *into, int count) {
  count = read_bytes(into, position, count);
  position += count;
  return count ? count : AVERROR_EOF;
}

static int64_t seek_input(void *opaque, int64_t offset, int whence) {
  if (whence & AVSEEK_SIZE) return size;
  offset += whence == SEEK_CUR ? position : whence == SEEK_END ? size : 0;
  if (offset < 0) return AVERROR(EINVAL);
  position = FFMIN(offset, size);
  return offset;
}

// Counts every frame, also one that is then dropped as damaged or as outside an edit list.
static int allocate_frame(AVCodecContext *context, AVFrame *allocated, int flags) {
  work += (double)allocated->nb_samples * context->ch_layout.nb_channels;
  return work > most_work ? AVERROR(ENOMEM) : avcodec_default_get_buffer2(context, allocated, flags);
}

void EXPORT(set_limits)(int lowest, int highest, double most) {
  lowest_rate = lowest;
  highest_rate = highest;
  most_work = most;
}

static void close_part(void) {
  avcodec_free_context(&codec);
  avformat_close_input(&format);
  if (input) av_freep(&input->buffer);
  avio_context_free(&input);
  av_packet_free(&packet);
  av_frame_free(&frame);
  av_frame_free(&shape);
  swr_free(&resampler);
  av_channel_layout_uninit(&layout);
  stream = NULL;
  position = ended = 0;
}

int EXPORT(open_part)(int bytes) {
  close_part();
  size = bytes;
  work += PART_WORK;
  av_log_set_level(AV_LOG_QUIET);
  format = avformat_alloc_context();
  // Or the first second of every 16-bit WAV is searched for another codec, which takes longer than decoding it.
  format->max_probe_packets = 1;
  format->pb = input = avio_alloc_context(av_malloc(READ_BYTES), READ_BYTES, 0, NULL, read_input, NULL, seek_input);
  if (avformat_open_input(&format, "", NULL, NULL) < 0) return NOT_RECOGNISED;
  // Pictures and video are never read into memory.
  for (unsigned i = 0; i < format->nb_streams; i++) {
    if (!stream && format->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO) stream = format->streams[i];
    else format->streams[i]->discard = AVDISCARD_ALL;
  }
  if (!stream) return NO_AUDIO_STREAM;
  packet = av_packet_alloc();
  frame = av_frame_alloc();
  shape = av_frame_alloc();
  const AVCodec *decoder = avcodec_find_decoder(stream->codecpar->codec_id);
  if (!decoder) return UNSUPPORTED_CODEC;
  codec = avcodec_alloc_context3(decoder);
  avcodec_parameters_to_context(codec, stream->codecpar);
  codec->pkt_timebase = stream->time_base;
  codec->get_buffer2 = allocate_frame;
  return avcodec_open2(codec, decoder, NULL) < 0 ? UNSUPPORTED_CODEC : 0;
}

// Channels are kept apart, because a plain mix cancels two in opposite phase. A stream may change shape half-way.
static int resample_frame(void) {
  if (frame->ch_layout.nb_channels > MAX_CHANNELS) return UNSUPPORTED_LAYOUT;
  if (frame->sample_rate < lowest_rate || frame->sample_rate > highest_rate) return UNSUPPORTED_LAYOUT;
  if (!resampler) av_channel_layout_copy(&layout, &frame->ch_layout);
  if (!resampler || frame->format != shape->format || frame->sample_rate != shape->sample_rate ||
      av_channel_layout_compare(&frame->ch_layout, &shape->ch_layout)) {
    // swresample builds a filter of up to 1,024 phases, each 32 output samples long.
    int phases = FFMIN(RATE / av_gcd(RATE, frame->sample_rate), 1024);
    work += PART_WORK + FILTER_TAP_WORK * phases * 32.0 * FFMAX(frame->sample_rate, RATE) / RATE;
    shape->format = frame->format;
    shape->sample_rate = frame->sample_rate;
    av_channel_layout_copy(&shape->ch_layout, &frame->ch_layout);
    swr_alloc_set_opts2(&resampler, &layout, AV_SAMPLE_FMT_FLT, RATE, &frame->ch_layout, frame->format,
                        frame->sample_rate, 0, NULL);
    if (!resampler) return UNSUPPORTED_LAYOUT;
    av_opt_set_double(resampler, "rematrix_maxval", 1, 0);
    if (swr_init(resampler) < 0) return UNSUPPORTED_LAYOUT;
  }
  uint8_t *out = (uint8_t *)samples;
  int count = swr_convert(resampler, &out, OUT_FRAMES, (const uint8_t **)frame->extended_data, frame->nb_samples);
  return count < 0 ? UNSUPPORTED_LAYOUT : count;
}

static void send_packet(void) {
  if (av_read_frame(format, packet) < 0) {
    ended = avcodec_send_packet(codec, NULL) < 0;
    return;
  }
  work += PACKET_WORK;
  // A refused packet (damage, or AMR's comfort noise) keeps its time, so that later speech does not come early.
  if (packet->stream_index == stream->index && avcodec_send_packet(codec, packet) < 0 && resampler) {
    int64_t lost = av_rescale_q(packet->duration, stream->time_base, (AVRational){1, shape->sample_rate});
    swr_inject_silence(resampler, av_clip64(lost, 0, shape->sample_rate / 4));
  }
  av_packet_unref(packet);
}

// Fills `samples` with interleaved channels and returns how many of each, FINISHED, or an error.
// It reads one packet at most, so that the caller can count the work and pause: 0 means "call again".
int EXPORT(next_samples)(void) {
  uint8_t *out = (uint8_t *)samples;
  const uint8_t *nothing[MAX_CHANNELS] = {0};
  int count = resampler ? swr_convert(resampler, &out, OUT_FRAMES, ended ? NULL : nothing, 0) : 0;
  if (count > 0) return count;
  if (ended) return FINISHED;
  int status = avcodec_receive_frame(codec, frame);
  if (status < 0 && status != AVERROR_EOF) {
    send_packet();
    status = avcodec_receive_frame(codec, frame);
  }
  if (status == AVERROR_EOF) ended = 1;
  return status == 0 ? resample_frame() : 0;
}

// What the header says, which may be wrong, or 0.
double EXPORT(stated_seconds)(void) { return stream->duration > 0 ? stream->duration * av_q2d(stream->time_base) : 0; }
// These two describe the latest frame, before it was resampled.
int EXPORT(source_rate)(void) { return frame->sample_rate; }
int EXPORT(source_channels)(void) { return frame->ch_layout.nb_channels; }
double EXPORT(work_done)(void) { return work; }
float *EXPORT(samples_address)(void) { return samples; }
int EXPORT(channel_count)(void) { return layout.nb_channels; }
const char *EXPORT(container_name)(void) { return format->iformat->name; }
const char *EXPORT(codec_name)(void) { return avcodec_get_name(stream->codecpar->codec_id); }
