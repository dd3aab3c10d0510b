// Reads Parquet, Arrow IPC and JSON, and gives the module its entry point.
#include "arrow_module.hpp"

#include <arrow/array.h>
#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <arrow/json/parser.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/exception.h>

namespace skerry::detail {
namespace {

std::shared_ptr<const ArrowSchema> exported(const arrow::Schema& schema) {
  const auto out = make_exported<ArrowSchema>();
  check(arrow::ExportSchema(schema, out.get()));
  return out;
}

arrow_batch exported(const std::shared_ptr<arrow::RecordBatch>& batch) {
  if (!batch) return {};
  const auto out = make_exported<ArrowArray>();
  check(arrow::ExportRecordBatch(*batch, out.get()));
  return {exported(*batch->schema()), out};
}

// Parquet reports some faults of a file by an exception, and the others by a status.
template <class Step>
auto catching_parquet(const Step& step) {
  try {
    return step();
  } catch (const parquet::ParquetException& failure) {
    throw arrow_failure(failure.what());
  }
}

void add_leaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const auto& child : field.children) add_leaves(child, leaves);
}

class parquet_source final : public batch_source {
 public:
  explicit parquet_source(const std::string& path)
      : file_(checked(arrow::io::ReadableFile::Open(path))) {
    const auto reader = open(false);
    metadata_ = reader->parquet_reader()->metadata();
    std::shared_ptr<arrow::Schema> columns;
    check(reader->GetSchema(&columns));
    schema = exported(*columns);
    std::int64_t left = metadata_->num_rows();
    for (int group = 0; group < metadata_->num_row_groups() && left >= 0; ++group) {
      const std::int64_t rows = part_rows.emplace_back(metadata_->RowGroup(group)->num_rows());
      left = rows < 0 ? -1 : left - rows;
    }
    if (left != 0) throw arrow_failure("its row groups do not add up to its count of rows");
  }

  batch_reader read(std::size_t part, std::span<const int> columns, bool threads) override {
    return catching_parquet([&]() -> batch_reader {
      const std::shared_ptr file = open(threads);
      std::vector<int> leaves;
      for (const int column : columns) add_leaves(file->manifest().schema_fields[column], leaves);
      const std::shared_ptr batches = checked(file->GetRecordBatchReader({int(part)}, leaves));
      // The batches borrow the file, and a pair ends its second half first.
      return [open = std::pair(file, batches)] {
        const auto batch = catching_parquet([&] { return checked(open.second->Next()); });
        if (batch) check(batch->Validate());
        return exported(batch);
      };
    });
  }

 private:
  // A column is read a page at a time, so memory does not follow the size of a row group.
  [[nodiscard]] std::unique_ptr<parquet::arrow::FileReader> open(bool threads) const {
    parquet::ReaderProperties pages;
    pages.enable_buffered_stream();
    pages.set_buffer_size(std::int64_t{64} << 10);
    pages.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties columns(threads);
    columns.set_batch_size(rows_per_batch);
    columns.set_pre_buffer(false);
    // Spark's timestamps span more years than a count of nanoseconds can.
    columns.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
    columns.set_arrow_extensions_enabled(true);
    parquet::arrow::FileReaderBuilder builder;
    check(builder.Open(file_, pages, metadata_));
    return checked(builder.properties(columns)->Build());
  }

  std::shared_ptr<arrow::io::ReadableFile> file_;
  std::shared_ptr<parquet::FileMetaData> metadata_;
};

class ipc_source final : public batch_source {
 public:
  ipc_source(std::string path, bool is_stream) : path_(std::move(path)), is_stream_(is_stream) {
    const auto file = open_file();
    if (is_stream) {
      // Without this mark, a stream that was cut between two batches would pass for whole.
      constexpr std::string_view end_mark("\xFF\xFF\xFF\xFF\0\0\0\0", 8);
      const std::int64_t start = std::max<std::int64_t>(0, checked(file->GetSize()) - 8);
      if (checked(open_file()->ReadAt(start, 8))->ToString() != end_mark)
        throw arrow_failure("the stream lacks its end mark");
    }
    schema =
        exported(is_stream ? *checked(arrow::ipc::RecordBatchStreamReader::Open(file))->schema()
                           : *checked(arrow::ipc::RecordBatchFileReader::Open(file))->schema());
    part_rows = {uncounted};
  }

  batch_reader read(std::size_t /*part*/, std::span<const int> columns, bool threads) override {
    arrow::ipc::IpcReadOptions options;
    options.included_fields.assign(columns.begin(), columns.end());
    options.use_threads = threads;
    if (is_stream_) {
      const auto file = open_file();
      return [file, stream = checked(arrow::ipc::RecordBatchStreamReader::Open(file, options))] {
        const auto batch = checked(stream->Next());
        if (!batch && checked(file->Tell()) < checked(file->GetSize()))
          throw arrow_failure("more follows the end of the stream; give each stream as a file");
        return validated(batch);
      };
    }
    return [file = checked(arrow::ipc::RecordBatchFileReader::Open(open_file(), options)),
            next = 0]() mutable {
      return validated(next < file->num_record_batches() ? checked(file->ReadRecordBatch(next++))
                                                         : nullptr);
    };
  }

 private:
  [[nodiscard]] std::shared_ptr<arrow::io::ReadableFile> open_file() const {
    return checked(arrow::io::ReadableFile::Open(path_));
  }

  // The buffers are the file's own bytes, so a damaged offset could point anywhere.
  static arrow_batch validated(const std::shared_ptr<arrow::RecordBatch>& batch) {
    if (batch) check(batch->ValidateFull());
    return exported(batch);
  }

  std::string path_;
  bool is_stream_;
};

}  // namespace

std::unique_ptr<batch_source> open_parquet(const std::string& path) {
  return catching_parquet([&] { return std::make_unique<parquet_source>(path); });
}

std::unique_ptr<batch_source> open_ipc(const std::string& path, bool is_stream) {
  return std::make_unique<ipc_source>(path, is_stream);
}

arrow_batch parse_json(std::string_view objects) {
  std::unique_ptr<arrow::json::BlockParser> parser;
  check(arrow::json::BlockParser::Make(arrow::json::ParseOptions::Defaults(), &parser));
  check(parser->Parse(std::make_shared<arrow::Buffer>(objects)));
  std::shared_ptr<arrow::Array> rows;
  check(parser->Finish(&rows));
  if (rows->null_count() > 0) throw arrow_failure("it is null");
  const auto schema = make_exported<ArrowSchema>();
  const auto array = make_exported<ArrowArray>();
  check(arrow::ExportArray(*rows, array.get(), schema.get()));
  return {schema, array};
}

}  // namespace skerry::detail

extern "C" [[gnu::visibility("default")]] const skerry::detail::arrow_module skerry_arrow_module{
    skerry::detail::open_parquet, skerry::detail::open_ipc, skerry::detail::parse_json,
    skerry::detail::make_writer};
