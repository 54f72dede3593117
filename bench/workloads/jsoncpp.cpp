// JsonCpp's workload: builds an index of the input's words as a JSON document, then writes and parses that repeatedly.
#include <json/json.h>

#include <iostream>
#include <memory>
#include <sstream>
#include <string>

static Json::Value index_words(std::istream &input)
{
    Json::Value index;
    std::string line;
    for (int number = 1; number <= 3000 && std::getline(input, line); number++) {
        std::istringstream words(line);
        for (std::string word; words >> word;) {
            Json::Value &entry = index[word];
            entry["lines"].append(number);
            entry["first"] = entry.get("first", line);
        }
    }
    return index;
}

int main()
{
    const Json::Value index = index_words(std::cin);
    const std::unique_ptr<Json::CharReader> reader(Json::CharReaderBuilder().newCharReader());
    for (const char *indentation : {"", "  "}) {
        Json::StreamWriterBuilder writer;
        writer["indentation"] = indentation;
        const std::string text = Json::writeString(writer, index);
        Json::Value parsed;
        if (!reader->parse(text.data(), text.data() + text.size(), &parsed, nullptr) || parsed != index)
            return 1;
        std::cout << parsed.size() << " words in " << text.size() << " bytes\n";
    }
}
