// Writes Parquet and Arrow IPC.
#include "arrow_module.hpp"

#include <arrow/array/array_dict.h>
#include <arrow/array/concatenate.h>
#include <arrow/c/bridge.h>
#include <arrow/compute/api_vector.h>
#include <arrow/compute/cast.h>
#include <arrow/io/buffered.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/writer.h>

namespace skerry::detail {
namespace {

// Importing takes ownership, so Arrow is given a copy that only keeps the original alive.
template <class Exported>
Exported borrowed(const std::shared_ptr<const Exported>& original) {
  Exported copy = *original;
  copy.private_data = new std::shared_ptr<const Exported>(original);
  copy.release = [](Exported* self) {
    delete static_cast<std::shared_ptr<const Exported>*>(self->private_data);
    self->release = nullptr;
  };
  return copy;
}

std::shared_ptr<arrow::Array> imported(const column_part& part) {
  ArrowSchema schema = borrowed(part.schema);
  ArrowArray array = borrowed(part.array);
  auto whole = checked(arrow::ImportArray(&array, &schema));
  if (part.runs.empty()) return whole;
  arrow::ArrayVector runs;
  for (const auto [first, last] : part.runs) runs.push_back(whole->Slice(first, last - first));
  return runs.size() == 1 ? runs.front() : checked(arrow::Concatenate(runs));
}

// Arrow takes a status for a failure to write, so the exception waits here.
class passing_stream final : public arrow::io::OutputStream {
 public:
  explicit passing_stream(std::function<void(std::string_view)> take) : take_(std::move(take)) {}

  using OutputStream::Write;
  arrow::Status Write(const void* data, std::int64_t bytes) override {
    try {
      if (!closed()) take_({static_cast<const char*>(data), std::size_t(bytes)});
    } catch (...) {
      failure = std::current_exception();
    }
    position_ += bytes;
    return failure ? arrow::Status::IOError("cannot write") : arrow::Status::OK();
  }
  arrow::Status Close() override {
    take_ = nullptr;
    return arrow::Status::OK();
  }
  [[nodiscard]] bool closed() const override { return take_ == nullptr; }
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return position_; }

  std::exception_ptr failure;

 private:
  std::function<void(std::string_view)> take_;
  std::int64_t position_ = 0;
};

// Batches may each have another dictionary. Parquet joins them, so it needs wide indices, and an
// IPC file can have only one, so it gets the values.
std::shared_ptr<arrow::DataType> written_type(const std::shared_ptr<arrow::DataType>& type,
                                              bool is_parquet) {
  if (type->id() != arrow::Type::DICTIONARY) return type;
  const auto& dictionary = static_cast<const arrow::DictionaryType&>(*type);
  const auto values = dictionary.value_type()->id() == arrow::Type::STRING_VIEW
                          ? arrow::utf8()
                          : dictionary.value_type();
  return is_parquet ? arrow::dictionary(arrow::int32(), values, dictionary.ordered()) : values;
}

// Arrow merges neither a dictionary nor a view with another way to store the same values.
std::shared_ptr<arrow::Field> plain(const std::shared_ptr<arrow::Field>& field) {
  const auto type = written_type(field->type(), false);
  return field->WithType(type->id() == arrow::Type::STRING_VIEW   ? arrow::large_utf8()
                         : type->id() == arrow::Type::BINARY_VIEW ? arrow::large_binary()
                                                                  : type);
}

std::shared_ptr<arrow::Schema> schema_of(const writer_settings& settings) {
  auto merging = arrow::Field::MergeOptions::Permissive();
  merging.promote_dictionary_ordered = true;
  arrow::FieldVector fields;
  for (const auto& [name, types] : settings.columns) {
    std::shared_ptr<arrow::Field> merged;
    for (const auto& type : types) {
      ArrowSchema schema = borrowed(type);
      auto field = checked(arrow::ImportField(&schema))->WithName(name)->WithNullable(true);
      field = field->WithType(written_type(field->type(), settings.is_parquet));
      if (merged && merged->type()->id() != field->type()->id())
        std::tie(merged, field) = std::pair(plain(merged), plain(field));
      merged = merged ? checked(merged->MergeWith(field, merging)) : field;
    }
    fields.push_back(merged);
  }
  const auto metadata = std::make_shared<arrow::KeyValueMetadata>();
  for (const auto& [key, value] : settings.metadata) metadata->Append(key, value);
  return arrow::schema(fields, metadata);
}

// Arrow cannot cast every dictionary, but it can cast the two halves of one.
std::shared_ptr<arrow::Array> cast(const std::shared_ptr<arrow::Array>& column,
                                   const std::shared_ptr<arrow::DataType>& type) {
  namespace compute = arrow::compute;
  if (column->type()->Equals(type)) return column;
  if (column->type_id() != arrow::Type::DICTIONARY) return checked(compute::Cast(*column, type));
  const auto& coded = static_cast<const arrow::DictionaryArray&>(*column);
  if (type->id() != arrow::Type::DICTIONARY)
    return checked(compute::Take(*cast(coded.dictionary(), type), *coded.indices()));
  const auto& wanted = static_cast<const arrow::DictionaryType&>(*type);
  return std::make_shared<arrow::DictionaryArray>(type, cast(coded.indices(), wanted.index_type()),
                                                  cast(coded.dictionary(), wanted.value_type()));
}

class file_writer final : public batch_writer {
 public:
  explicit file_writer(writer_settings settings)
      : schema_(schema_of(settings)),
        out_(std::make_shared<passing_stream>(std::move(settings.take))),
        buffer_(checked(arrow::io::BufferedOutputStream::Create(
            std::int64_t{1} << 20, arrow::default_memory_pool(), out_))) {
    if (!settings.is_parquet) {
      ipc_ = checked(arrow::ipc::MakeFileWriter(buffer_, schema_));
      return;
    }
    // Row groups of this size let a reader use all its threads on a few million rows.
    constexpr std::int64_t rows_per_group = std::int64_t{1} << 18;
    parquet_ =
        checked(parquet::arrow::FileWriter::Open(*schema_, arrow::default_memory_pool(), buffer_,
                                                 parquet::WriterProperties::Builder()
                                                     .compression(arrow::Compression::SNAPPY)
                                                     ->max_row_group_length(rows_per_group)
                                                     ->enable_page_checksum()
                                                     ->build(),
                                                 parquet::ArrowWriterProperties::Builder()
                                                     .store_schema()
                                                     ->set_use_threads(settings.threads)
                                                     ->build()));
  }
  file_writer(const file_writer&) = delete;
  file_writer& operator=(const file_writer&) = delete;
  // A writer that is left unfinished must not add the footer that makes its file look whole.
  ~file_writer() override { std::ignore = out_->Close(); }

  void write(std::span<const column_part> parts) override {
    arrow::ArrayVector columns;
    for (const column_part& part : parts)
      columns.push_back(cast(imported(part), schema_->field(int(columns.size()))->type()));
    const auto batch = arrow::RecordBatch::Make(schema_, columns.front()->length(), columns);
    check_written(ipc_ ? ipc_->WriteRecordBatch(*batch) : parquet_->WriteRecordBatch(*batch));
  }

  void finish() override {
    check_written(ipc_ ? ipc_->Close() : parquet_->Close());
    check_written(buffer_->Close());
  }

 private:
  void check_written(const arrow::Status& status) const {
    if (out_->failure) std::rethrow_exception(out_->failure);
    check(status);
  }

  std::shared_ptr<arrow::Schema> schema_;
  std::shared_ptr<passing_stream> out_;
  std::shared_ptr<arrow::io::OutputStream> buffer_;
  std::shared_ptr<arrow::ipc::RecordBatchWriter> ipc_;
  std::unique_ptr<parquet::arrow::FileWriter> parquet_;
};

}  // namespace

std::unique_ptr<batch_writer> make_writer(writer_settings settings) {
  return std::make_unique<file_writer>(std::move(settings));
}

}  // namespace skerry::detail
